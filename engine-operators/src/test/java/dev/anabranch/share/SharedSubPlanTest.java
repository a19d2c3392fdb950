package dev.anabranch.share;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.max;
import static dev.anabranch.function.Aggregates.sum;
import static dev.anabranch.support.CheckedEngine.row;
import static dev.anabranch.type.SortKey.asc;
import static dev.anabranch.type.SortKey.desc;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.Plan;
import dev.anabranch.QueryOptions;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.support.CheckedEngine;
import dev.anabranch.support.GeneratedSource;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SharedSubPlanTest {
    private static final Schema SCHEMA =
            Schema.of(Column.notNull("id", Type.BIGINT), Column.notNull("text", Type.VARCHAR));
    private static final int SPLITS = 20;
    private static final long ROWS = 20_000;

    private final GeneratedSource source = source(ROWS);
    private final Plan even = Plan.scan(source).filter(col("id").mod(2).eq(0));

    private static GeneratedSource source(long rows) {
        return new GeneratedSource(
                SCHEMA,
                SPLITS,
                rows / SPLITS,
                (index, row) -> row.setLong(0, index).set(1, "row number " + index),
                asc("id"));
    }

    private static QueryOptions lanes(int count) {
        return QueryOptions.defaults().withForcedLanes(count).withBatchRows(100).withChannelDepth(1);
    }

    private static Plan asOther(Plan plan) {
        return plan.select(col("id").as("other"), col("text").as("other_text"));
    }

    @ParameterizedTest
    @CsvSource({"0, 3", "1, 1", "1, 7", "2, 2", "8, 32"})
    void feedsBothSidesOfAHashJoinAndIsComputedOnce(int workers, int lanes) {
        Plan plan = even.join(asOther(even), on("id", "other")).aggregate(count(), sum("id"), max("other_text"));
        try (CheckedEngine engine = CheckedEngine.withWorkers(workers)) {
            assertThat(engine.rows(plan, lanes(lanes))).containsExactly(row(10_000L, 99_990_000L, "row number 9998"));
        }
        assertThat(source.rowsRead()).isEqualTo(ROWS);
        assertThat(source.openReaders()).isZero();
    }

    @Test
    void keepsItsSourcesOrderForBothSidesOfAMergeJoin() {
        Plan plan = even.mergeJoin(asOther(even), on("id", "other"))
                .orderBy(asc("id"))
                .select("other");
        assertThat(plan.explain()).doesNotContain("sort");
        try (CheckedEngine engine = CheckedEngine.withWorkers(2)) {
            assertThat(engine.rows(plan, lanes(5)))
                    .isEqualTo(LongStream.range(0, ROWS / 2)
                            .mapToObj(i -> row(2 * i))
                            .toList());
        }
        assertThat(source.rowsRead()).isEqualTo(ROWS);
    }

    @Test
    void keepsAnOrderWhoseKeyIsGone() {
        Plan descending = even.orderBy(desc("id")).select(col("id").plus(1).as("odd"));
        Plan plan = descending.limit(2).join(descending.offset(1).limit(2), on("odd", "odd"));
        try (CheckedEngine engine = CheckedEngine.withWorkers(2)) {
            assertThat(engine.rows(plan, lanes(4))).containsExactly(row(19_997L));
        }
        assertThat(source.rowsRead()).isEqualTo(ROWS);
    }

    @Test
    void keepsSourceOrder() {
        Plan numbered = even.exchange(Exchange.gather().inSourceOrder()).numberRows("n");
        Plan plan = numbered.join(asOther(even), on("id", "other"))
                .filter(col("n").times(2).minus(2).eq(col("id")))
                .aggregate(count());
        try (CheckedEngine engine = CheckedEngine.withWorkers(2)) {
            assertThat(engine.rows(plan, lanes(6))).containsExactly(row(10_000L));
        }
    }

    @Test
    void leavesTheLanesThatAHostArrangedAsTheyAre() {
        Plan ranges = even.exchange(Exchange.range(3, desc("id")))
                .sortEachLane(desc("id"))
                .filter(col("id").lt(100));
        Plan numbered = ranges.exchange(Exchange.gather().laneByLane()).numberRows("n");
        Plan plan = numbered.join(asOther(ranges), on("id", "other"))
                .filter(col("n").times(2).plus(col("id")).eq(100))
                .aggregate(count());
        try (CheckedEngine engine = CheckedEngine.withWorkers(2)) {
            assertThat(engine.rows(plan, lanes(4))).containsExactly(row(50L));
        }
        assertThat(source.rowsRead()).isEqualTo(ROWS);
    }

    @Test
    void storesOnlyTheColumnsThatSomeUseReads() {
        Plan plan = even.select("id").join(even.select("id"), on("id", "id"));
        assertThat(plan.explain()).contains("shared sub-plan 1 (id)").doesNotContain("text");
    }

    @Test
    void spillsWhenMemoryIsShortAndIsReadTwiceFromDisk() {
        Plan large = Plan.scan(source(10 * ROWS)).filter(col("id").mod(2).eq(0));
        Plan one = large.aggregate(max("text").as("text"), count().as("first"));
        Plan plan = one.join(large.aggregate(max("text").as("text"), sum("id").as("second")), on("text", "text"));
        try (CheckedEngine engine = CheckedEngine.withWorkers(2)) {
            CheckedEngine.Result result = engine.run(plan, lanes(2).withMemoryLimit(1 << 20));
            assertThat(result.rows()).containsExactly(row("row number 99998", 100_000L, 9_999_900_000L));
            assertThat(result.profile().spilledPages()).isPositive();
        }
    }

    @Test
    void nestsWithoutThePlanDoubling() {
        Plan plan = even.select("id");
        for (int i = 0; i < 40; i++) {
            plan = plan.join(plan, on("id", "id"));
        }
        try (CheckedEngine engine = CheckedEngine.withWorkers(2)) {
            assertThat(engine.rows(plan.aggregate(count()))).containsExactly(row(10_000L));
        }
        assertThat(source.rowsRead()).isEqualTo(ROWS);
    }

    @Test
    void itsFailureReachesTheReader() {
        Plan failing = Plan.scan(source)
                .select(col("id").dividedBy(col("id").minus(15_000)).as("id"));
        try (CheckedEngine engine = CheckedEngine.withWorkers(2)) {
            assertThatThrownBy(() -> engine.rows(failing.join(failing, on("id", "id")), lanes(3)))
                    .hasMessageContaining("division by zero");
        }
        assertThat(source.openReaders()).isZero();
    }
}
