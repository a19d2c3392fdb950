package dev.anabranch;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.lit;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.max;
import static dev.anabranch.support.CheckedEngine.row;
import static dev.anabranch.type.SortKey.asc;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.exchange.Exchange;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.GeneratedSource;
import dev.anabranch.support.LaneOperator;
import dev.anabranch.support.NumberSource;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Vector;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A batch can show one long value thousands of times at no cost, until something copies it. */
class RepeatedTextTest extends EngineFixture {
    private static final String LONG = "x".repeat(20_000);
    private static final int ROWS = 1_500;
    private static final QueryOptions SMALL = lanes(2).withMemoryLimit(12 << 20);

    /** One long value, of key 0, among so many empty ones that their average is short. */
    private static Plan documents() {
        Schema schema = Schema.of(Column.notNull("id", Type.BIGINT), Column.notNull("text", Type.VARCHAR));
        return Plan.scan(new GeneratedSource(
                schema, 1, 1_000, (n, row) -> row.setLong(0, n).set(1, n == 0 ? LONG : ""), asc("id")));
    }

    private static Plan zeros() {
        return NumberSource.scan(1, ROWS).select(col("n").times(0).as("zero"));
    }

    private static Plan constants(int splits) {
        return Plan.scan(
                        new GeneratedSource(NumberSource.SCHEMA, splits, ROWS, (n, row) -> row.setLong(0, n), asc("n")))
                .withColumn("text", lit(LONG));
    }

    private void assertGivesItInSmallBatches(Plan plan) {
        Plan watched = plan.select("text").apply(LaneOperator.observing((lane, batch) -> {
            Vector text = batch.column(0);
            assertThat(IntStream.range(0, batch.rowCount())
                            .map(row -> text.end(row) - text.start(row))
                            .sum())
                    .isLessThanOrEqualTo(1 << 20);
        }));

        assertFits(watched, ROWS);
    }

    private void assertFits(Plan plan, long rows) {
        assertThat(checked.rows(plan.aggregate(count(), max("text")), SMALL)).containsExactly(row(rows, LONG));
    }

    @Test
    void everyJoinMethodRepeatsALongValueInSmallBatches() {
        for (JoinKeys keys : List.of(
                on("id", "zero"), on("id", "zero").byMerge(), on(col("id").eq(col("zero"))))) {
            assertGivesItInSmallBatches(documents().join(zeros(), keys));
        }
        assertGivesItInSmallBatches(zeros().mergeJoin(documents(), on("zero", "id")));
        assertGivesItInSmallBatches(zeros().withScalar(documents().limit(1)));
    }

    @Test
    void aSetOperationRepeatsALongValueInSmallBatches() {
        Schema schema = Schema.of(Column.notNull("text", Type.VARCHAR));

        assertGivesItInSmallBatches(constants(1).select("text").exceptAll(Plan.values(schema, List.of(List.of("")))));
    }

    @Test
    void aJoinStoresALongConstantWithinItsLimit() {
        Plan keys = NumberSource.scan(1, ROWS).rename("n", "key");

        assertFits(keys.join(constants(1), on("key", "n")), ROWS);
    }

    @Test
    void aMergeJoinHoldsALongConstantWithinItsLimit() {
        Schema schema = Schema.of(Column.notNull("zero", Type.BIGINT));
        Plan run = Plan.scan(new GeneratedSource(schema, 1, ROWS, (n, row) -> row.setLong(0, 0), asc("zero")))
                .limit(ROWS)
                .withColumn("text", lit(LONG));

        assertFits(
                Plan.values(NumberSource.SCHEMA, List.of(List.of(0L))).limit(1).mergeJoin(run, on("n", "zero")), ROWS);
    }

    @Test
    void aSharedSubPlanStoresALongConstantWithinItsLimit() {
        Plan shared = constants(1);

        assertFits(shared.unionAll(shared), 2 * ROWS);
    }

    @Test
    void numberingHoldsALongConstantBackWithinItsLimit() {
        use(Engine.builder().workers(0).slice(Duration.ofNanos(1)));

        assertFits(constants(2).numberRows("place", asc("n")), 2 * ROWS);
    }

    @Test
    void aStreamingAggregateKeepsALongConstantWithinItsLimit() {
        Plan groups = constants(1)
                .exchange(Exchange.gather().inSourceOrder())
                .select("n")
                .withColumn("text", lit(LONG))
                .groupBy("n")
                .aggregate(max("text").as("text"));

        assertThat(groups.explain()).contains("stream aggregate");
        assertFits(groups, ROWS);
    }
}
