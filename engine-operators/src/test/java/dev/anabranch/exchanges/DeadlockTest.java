package dev.anabranch.exchanges;

import static dev.anabranch.exchanges.KeyedRows.BY_KEY;
import static dev.anabranch.exchanges.KeyedRows.ON_KEY;
import static dev.anabranch.exchanges.KeyedRows.SCHEMA;
import static dev.anabranch.exchanges.KeyedRows.TIGHT;
import static dev.anabranch.exchanges.KeyedRows.ascending;
import static dev.anabranch.exchanges.KeyedRows.column;
import static dev.anabranch.exchanges.KeyedRows.exchangeOf;
import static dev.anabranch.exchanges.KeyedRows.sorted;
import static dev.anabranch.exchanges.KeyedRows.sortedRight;
import static dev.anabranch.exchanges.KeyedRows.table;
import static dev.anabranch.exchanges.KeyedRows.total;
import static dev.anabranch.exchanges.KeyedRows.upTo;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.Plan;
import dev.anabranch.QueryOptions;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.operator.Input;
import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.Step;
import dev.anabranch.profile.ExchangeProfile;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.support.CheckedEngine;
import dev.anabranch.support.GeneratedSource;
import dev.anabranch.support.LaneOperator;
import dev.anabranch.support.NumberSource;
import dev.anabranch.type.SortKey;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.RowWriter;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(ints = {1, 4})
class DeadlockTest {
    private final CheckedEngine engine;

    DeadlockTest(int workers) {
        engine = CheckedEngine.withWorkers(workers);
    }

    @AfterEach
    void nothingLeaks() {
        engine.close();
    }

    private static Plan joinOfOneKey() {
        Exchange distribute = Exchange.hash(2, "k").merging(BY_KEY);
        return sorted(1, 5000, row -> 7)
                .exchange(distribute)
                .mergeJoin(sortedRight(1, 2, row -> 7).exchange(distribute), ON_KEY)
                .exchange(Exchange.gather().merging(BY_KEY));
    }

    @Test
    void mergeJoinsOfOneKeyUnderAMergingGatherFinishInOrder() {
        CheckedEngine.Result result = engine.run(joinOfOneKey(), TIGHT.withMaxLanes(1));

        assertThat(column(result.rows(), 1))
                .isEqualTo(LongStream.range(0, 10_000).map(i -> i / 2).boxed().toList());
        assertThat(total(result.profile(), ExchangeProfile::deadlocks)).isPositive();
        assertThat(result.profile().spilledPages()).isPositive();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void mergedRangesOfSortedRowsDeadlockOnlyOverAValueThatIsSplit(boolean splitsHotValues) {
        Exchange ranges = Exchange.range(List.of(BY_KEY), List.of(List.of(3L), List.of(4L), List.of(9L), List.of(40L)));
        Plan plan = sorted(20, 300, row -> row / 500)
                .exchange((splitsHotValues ? ranges.splittingHotValues() : ranges).merging(BY_KEY));

        CheckedEngine.Result result = engine.run(plan, TIGHT);

        assertThat(KeyedRows.ascending(column(result.rows(), 1))).isEqualTo(KeyedRows.upTo(6_000));
        if (!splitsHotValues) {
            assertThat(total(result.profile(), ExchangeProfile::deadlocks)).isZero();
        }
    }

    @Test
    void aProducerThatHasLeftSomeRangesBehindStopsWhenTheRestNeedNoMore() {
        Exchange ranges = Exchange.range(List.of(BY_KEY), List.of(List.of(3L), List.of(4L)))
                .merging(BY_KEY);

        assertThat(engine.rows(
                        sorted(1, Long.MAX_VALUE, row -> row).exchange(ranges).limit(500), TIGHT))
                .hasSize(500);
    }

    @Test
    void rowsThatComeBackToARangeLeftBehindAreAnErrorAndNotLost() {
        LaneOperator lying = LaneOperator.of(lane -> Operator.mapping(
                lane.input(0), batch -> NumberSource.batch(batch.column(0).getLong(0) == 0 ? 9 : 1)));
        Plan plan = Plan.scan(new GeneratedSource(
                        NumberSource.SCHEMA, 1, 200, (index, row) -> row.setLong(0, index), SortKey.asc("n")))
                .apply(lying)
                .exchange(Exchange.range(List.of(SortKey.asc("n")), List.of(List.of(5L)))
                        .merging(SortKey.asc("n")));

        assertThatThrownBy(() -> engine.rows(plan, TIGHT)).hasMessageContaining("not in the order that it claims");
    }

    @Test
    void overflowStaysInMemoryWhileTheAllowanceLasts() {
        CheckedEngine.Result result = engine.run(joinOfOneKey(), TIGHT.withOverflowAllowance(4 << 20));

        assertThat(result.rows()).hasSize(10_000);
        assertThat(total(result.profile(), ExchangeProfile::deadlocks)).isPositive();
        assertThat(result.profile().spilledPages()).isZero();
    }

    @Test
    void topNAndARepartitionIntoMergeJoinsGiveTheSerialRowsWithWorkLinearInThem() {
        for (int rows : new int[] {3000, 24_000}) {
            Plan topN = Plan.scan(table(4, rows / 2, row -> row % 6))
                    .orderBy(BY_KEY, SortKey.asc("v"))
                    .limit(rows);
            Plan other = sortedRight(8, rows / 8, row -> row < 3 ? row : 3 + row / 1000);
            Exchange ordered = Exchange.hash(4, "k").merging(BY_KEY);
            Plan plan = topN.exchange(ordered)
                    .mergeJoin(other.exchange(ordered), ON_KEY)
                    .exchange(Exchange.gather().merging(BY_KEY));

            CheckedEngine.Result result = engine.run(plan, TIGHT);

            assertThat(result.rows())
                    .hasSize(rows)
                    .isEqualTo(engine.rows(
                            topN.mergeJoin(other, ON_KEY),
                            QueryOptions.defaults().withMaxLanes(1)));
            assertThat(total(result.profile(), ExchangeProfile::deadlocks)).isPositive();
            assertWorkIsLinear(result.profile());
        }
    }

    @Test
    void anOrderedRepartitionIntoStreamingAggregatesGivesTheSerialRowsWithWorkLinearInThem() {
        for (int rowsPerKey : new int[] {500, 4000}) {
            Plan plan = sorted(12, rowsPerKey, row -> row / rowsPerKey)
                    .apply(LaneOperator.of(CountRuns::new)
                            .needing(Need.together(List.of("k")).sortedBy(List.of(BY_KEY))))
                    .orderBy(BY_KEY);

            CheckedEngine.Result result = engine.run(plan, TIGHT);

            assertThat(plan.explain()).contains("by hash of k, merging by k").doesNotContain("sort");
            assertThat(column(result.rows(), 0)).isEqualTo(upTo(12));
            assertThat(column(result.rows(), 1)).containsOnly((long) rowsPerKey);
            assertThat(total(result.profile(), ExchangeProfile::deadlocks)).isPositive();
            assertWorkIsLinear(result.profile());
        }
    }

    /** No packet is written twice, and each deadlock lets at least one through. */
    private static void assertWorkIsLinear(QueryProfile profile) {
        assertThat(profile.exchanges()).isNotEmpty().allSatisfy(exchange -> {
            assertThat(exchange.pagesWritten()).isLessThanOrEqualTo(exchange.packets());
            assertThat(exchange.deadlocks()).isLessThanOrEqualTo(exchange.packets());
        });
    }

    @Test
    void lanesThatAreReadOneAfterAnotherFinishWhenOnlyTheLastTwoGetRows() {
        Set<Long> seen = ConcurrentHashMap.newKeySet();
        // The hash differs from query to query, so the test drops what reaches the first lanes.
        Plan plan = Plan.scan(table(6, 2000, row -> row))
                .exchange(Exchange.hash(5, "k"))
                .apply(LaneOperator.of(lane -> Operator.mapping(lane.input(0), batch -> {
                    int kept = lane.lane() < 3 ? 0 : batch.rowCount();
                    IntStream.range(0, kept)
                            .forEach(row -> seen.add(batch.column(1).getLong(row)));
                    return batch.slice(0, kept);
                })))
                .exchange(Exchange.gather().laneByLane());

        CheckedEngine.Result result = engine.run(plan, TIGHT);

        assertThat(seen).hasSizeGreaterThan(3000);
        assertThat(ascending(column(result.rows(), 1))).isEqualTo(ascending(List.copyOf(seen)));
        assertThat(total(result.profile(), ExchangeProfile::deadlocks)).isPositive();
    }

    @Test
    void lanesThatAreReadOneAfterAnotherFinishWhenOnlyTheLastTwoAreSentRows() {
        Plan plan = Plan.scan(table(6, 2000, row -> 3 + row % 2))
                .exchange(Exchange.range(List.of(BY_KEY), List.of(List.of(1), List.of(2), List.of(3), List.of(4))))
                .exchange(Exchange.gather().laneByLane());

        CheckedEngine.Result result = engine.run(plan, TIGHT);

        assertThat(exchangeOf(result.profile()).rowsPerLane()).containsExactly(0L, 0L, 0L, 6000L, 6000L);
        assertThat(column(result.rows(), 0)).hasSize(12_000).isSorted();
    }

    @Test
    void joinLanesWithAnEmptySideStopEarlyAndTheOthersFinish() {
        Exchange partition = Exchange.hash(4, "k").merging(BY_KEY);
        Plan plan = sorted(8, 2500, row -> row / 100)
                .exchange(partition)
                .mergeJoin(sortedRight(1, 2, row -> 198 + row).exchange(partition), ON_KEY);

        CheckedEngine.Result result = engine.run(plan, TIGHT);

        assertThat(ascending(column(result.rows(), 1))).isEqualTo(upTo(20_000).subList(19_800, 20_000));
        assertThat(exchangeOf(result.profile()).rowsPerLane())
                .filteredOn(rows -> rows <= 64)
                .hasSizeGreaterThanOrEqualTo(2);
    }

    @Test
    void aLimitStopsLanesThatHaveNotRunYetAndThoseThatFeedThem() {
        GeneratedSource source = table(4, 5000, row -> row);
        Plan plan = Plan.scan(source)
                .exchange(Exchange.hash(8, "k"))
                .exchange(Exchange.hash(8, "v"))
                .exchange(Exchange.gather())
                .limit(0);

        assertThat(engine.rows(plan, TIGHT)).isEmpty();
        assertThat(source.openReaders()).isZero();
    }

    @Test
    void lanesThatWriteFinishAfterTheLastRowHasBeenRead() {
        LongAdder written = new LongAdder();
        Plan writer = joinOfOneKey()
                .apply(LaneOperator.observing((lane, batch) -> written.add(batch.rowCount()))
                        .writing());

        assertThat(engine.rows(writer.limit(0), TIGHT)).isEmpty();
        assertThat(written.sumThenReset()).isEqualTo(10_000);
        assertThat(engine.rows(writer.limit(0).exchange(Exchange.demand(2)), TIGHT))
                .isEmpty();
        assertThat(written.sum()).isEqualTo(10_000);
    }

    /** Gives each run of equal keys as the key and its length. */
    private static final class CountRuns implements Operator {
        private final Input input;
        private final BatchBuffer output = new BatchBuffer(SCHEMA);
        private final RowWriter writer = new RowWriter(SCHEMA, SCHEMA, output);
        private long key;
        private long count;

        CountRuns(LaneContext lane) {
            input = lane.input(0);
        }

        @Override
        public Step step() {
            output.clear();
            Batch batch = input.poll();
            if (batch == null && (!input.isFinished() || count == 0)) {
                return input.needOrDone();
            } else if (batch == null) {
                endRun();
            }
            for (int row = 0; batch != null && row < batch.rowCount(); row++) {
                if (count > 0 && batch.column(0).getLong(row) != key) {
                    endRun();
                }
                key = batch.column(0).getLong(row);
                count++;
            }
            return Step.emit(output.batch());
        }

        private void endRun() {
            writer.setLong(0, key).setLong(1, count).endRow();
            count = 0;
        }
    }
}
