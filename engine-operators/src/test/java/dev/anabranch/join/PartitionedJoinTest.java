package dev.anabranch.join;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.sum;
import static dev.anabranch.support.CheckedEngine.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.Engine;
import dev.anabranch.JoinKeys;
import dev.anabranch.Plan;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.support.CheckedEngine;
import dev.anabranch.support.NumberSource;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartitionedJoinTest extends InnerJoinContract {
    @Override
    Plan join(Plan left, Plan right, JoinKeys keys) {
        return left.join(right, keys.partitioned());
    }

    private static Plan pairs(String first, String second) {
        return NumberSource.scan(4, 50)
                .select(col("n").as(first), col("n").times(2).as(second));
    }

    private static long exchanges(Plan plan) {
        return plan.explain()
                .lines()
                .filter(line -> line.contains("hash") && !line.contains("join"))
                .count();
    }

    @Test
    void anInputThatIsHashedBySomeOfTheKeysStaysWhereItIs() {
        JoinKeys keys = on("a", "c").and("b", "d").partitioned();
        for (Plan joined : List.of(
                pairs("a", "b").join(pairs("c", "d"), keys),
                pairs("a", "b").exchange(Exchange.hash(3, "b")).join(pairs("c", "d"), keys),
                pairs("a", "b").join(pairs("c", "d").exchange(Exchange.hash(3, "d", "c")), keys))) {
            assertThat(exchanges(joined)).as(joined.explain()).isEqualTo(2);
            Plan again = joined.join(pairs("e", "f"), on("b", "f").and("a", "e").partitioned());
            assertThat(exchanges(again)).as(again.explain()).isEqualTo(3);
            assertRows(again.aggregate(count(), sum("e")), List.of(row(200L, 19_900L)));
        }
    }

    @Test
    void aBroadcastRightInputMeetsALeftInputThatIsSpreadAnyhow() {
        Plan joined = pairs("a", "b")
                .leftJoin(
                        pairs("c", "d").exchange(Exchange.broadcast(3)),
                        on("b", "c").partitioned());
        assertThat(exchanges(joined)).isZero();
        assertRows(joined.aggregate(count(), count("c")), List.of(row(200L, 100L)));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void lanesWithNoRightRowsStopEarlyAndTheOthersFinish(int workers) {
        use(Engine.builder().workers(workers));
        Plan left = NumberSource.scan(4, 50_000).exchange(Exchange.hash(4, "n"));
        Plan right = NumberSource.scan(1, 2).exchange(Exchange.hash(4, "n"));

        CheckedEngine.Result result =
                checked.run(left.join(right, on("n", "n").partitioned()), lanes(4).withChannelDepth(1));

        assertThat(result.rows()).containsExactlyInAnyOrder(row(0L), row(1L));
        assertThat(node(result.profile(), "exchange").rowsPerLane())
                .filteredOn(rows -> rows == 0)
                .hasSizeBetween(2, 3);
    }

    @Test
    void whatCannotBePartitionedIsRefused() {
        assertThatThrownBy(() ->
                        pairs("a", "b").notIn(pairs("c", "d"), on("a", "c").partitioned()))
                .hasMessageContaining("leave out partitioned()");
        assertThatThrownBy(() -> pairs("a", "b")
                        .join(pairs("c", "d"), on(col("a").lt(col("c"))).partitioned()))
                .hasMessageContaining("at least one pair of keys");
    }

    @Test
    void anInputThatAnEarlierJoinLeftInOtherLanesIsMoved() {
        Plan inTwo = pairs("a", "b")
                .exchange(Exchange.hash(2, "a"))
                .join(pairs("c", "d"), on("a", "c").partitioned());
        Plan joined = inTwo.join(
                pairs("e", "f").exchange(Exchange.hash(3, "e")), on("a", "e").partitioned());

        assertRows(joined.aggregate(count(), sum("e")), List.of(row(200L, 19_900L)));
    }

    @Test
    void anExchangeThatKeepsEqualKeysApartIsRefusedWhateverIsDoneWithTheColumns() {
        Plan misplaced = pairs("a", "b")
                .exchange(Exchange.hash(2, "b"))
                .filter(col("a").plus(1).gt(0));
        Plan joined = misplaced.join(pairs("c", "d"), on("a", "c").partitioned());

        assertThatThrownBy(joined::explain).hasMessageContaining("hashed by [a]");
        assertThatThrownBy(joined.aggregate(count())::explain).hasMessageContaining("hashed by [a]");
    }
}
