package dev.anabranch.sort;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.max;
import static dev.anabranch.support.CheckedEngine.row;
import static dev.anabranch.type.SortKey.asc;
import static dev.anabranch.type.SortKey.desc;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.QueryOptions;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.function.Window;
import dev.anabranch.function.WindowFunctions;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.Step;
import dev.anabranch.profile.NodeProfile;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.support.CheckedEngine;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.GeneratedSource;
import dev.anabranch.support.LaneOperator;
import dev.anabranch.support.NumberSource;
import dev.anabranch.support.PlainSql;
import dev.anabranch.support.SampleTable;
import dev.anabranch.support.SampleValues;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ParallelOrderTest extends EngineFixture {
    private static final Schema NUMBERS = NumberSource.SCHEMA;

    private static GeneratedSource sortedSource(int splits, int rowsPerSplit) {
        return new GeneratedSource(NUMBERS, splits, rowsPerSplit, (i, row) -> row.setLong(0, i), asc("n"));
    }

    private static List<String> names(QueryProfile profile) {
        return profile.nodes().stream().map(NodeProfile::name).toList();
    }

    /** Has the reader's thread run all lanes, a step each in turn. */
    private void takeEqualTurns() {
        use(Engine.builder().workers(0).slice(Duration.ofNanos(1)));
    }

    private static void assertBalanced(NodeProfile node, int lanes) {
        assertThat(node.lanes()).isEqualTo(lanes);
        assertThat(Collections.max(node.rowsPerLane())).isLessThanOrEqualTo(2 * node.rows() / lanes);
    }

    @ParameterizedTest
    @MethodSource("dev.anabranch.support.SampleValues#types")
    void sortsRowsOfWhichMostShareAKey(Type type) {
        Random random = new Random(3);
        List<Object> pool = SampleValues.pool(type, 100, random);
        Object hot = SampleValues.pick(pool, random);
        SampleTable table = SampleTable.of(
                Schema.of(Column.nullable("k", type), Column.notNull("id", Type.INT)),
                600,
                i -> row(i % 5 == 0 ? SampleValues.pick(pool, random) : hot, i));
        SortKey[] keys = {new SortKey("k", random.nextBoolean(), random.nextBoolean()), desc("id")};
        List<List<Object>> expected = table.rows().stream()
                .sorted(PlainSql.order(table.schema(), keys))
                .toList();

        assertSequence(table.scan().orderBy(keys), expected);
        assertRows(table.scan().orderBy(keys[0]), expected);
        assertSequence(
                table.scan().orderBy(keys[0]).select("k"),
                expected.stream().map(row -> row.subList(0, 1)).toList());
    }

    @Test
    void aKeyWithMostRowsIsSharedAmongTheLanes() {
        takeEqualTurns();
        Plan skewed =
                Plan.scan(new GeneratedSource(NUMBERS, 16, 10_000, (i, row) -> row.setLong(0, i % 32 == 0 ? i : 7)));
        Plan ranked = skewed.withColumn("p", col("n").eq(7))
                .window(
                        Window.partitionBy("p").orderBy(asc("n")),
                        WindowFunctions.rank().as("rank"));
        QueryOptions options = lanes(8).withBatchRows(512);

        CheckedEngine.Result sort = checked.run(skewed.orderBy(asc("n")).aggregate(count()), options);
        CheckedEngine.Result window = checked.run(ranked.aggregate(max("rank")), options);

        assertThat(sort.rows()).containsExactly(row(160_000L));
        assertThat(window.rows()).containsExactly(row(5_000L));
        assertThat(names(sort.profile())).doesNotContain("gather");
        assertBalanced(node(sort.profile(), "parallel sort"), 8);
        assertBalanced(node(window.profile(), "window"), 8);
    }

    @Test
    void aSmallSortRunsInOneLane() {
        use(Engine.builder().workers(8));
        CheckedEngine.Result result =
                checked.run(NumberSource.scan(1, 500).orderBy(asc("n")).offset(1), engine().options());

        assertThat(result.rows()).isEqualTo(NumberSource.rows(1, 500));
        assertThat(result.profile().nodes()).allMatch(node -> node.lanes() <= 1);
    }

    @Test
    void anOrderOutlastsParallelOperatorsSharingAndAHostsGather() {
        Plan ordered = NumberSource.scan(7, 100)
                .select(col("n").times(-1).plus(699).as("k"))
                .orderBy(asc("k"));
        Plan few = ordered.limit(600).rename("k", "other");

        assertSequence(ordered.filter(col("k").ge(50)).select(col("k").plus(1).as("j")), NumberSource.rows(51, 701));
        assertSequence(ordered.join(few, on("k", "other")).select("k"), NumberSource.rows(0, 600));
        assertSequence(ordered.exchange(Exchange.gather()), NumberSource.rows(0, 700));
    }

    @Test
    void numbersAJoinOfASortedScanOnAllLanesWithoutSorting() {
        Plan thirds = NumberSource.scan(3, 200).select(col("n").times(3).as("m"));
        Plan numbered = Plan.scan(sortedSource(40, 50))
                .filter(col("n").ge(300))
                .join(thirds, on("n", "m"))
                .numberRows("place", asc("n"))
                .select("n", "place");
        List<List<Object>> expected =
                LongStream.range(100, 600).mapToObj(i -> row(3 * i, i - 99)).toList();

        assertSequence(numbered, expected);
        assertSequence(numbered.limit(77), expected.subList(0, 77));
        takeEqualTurns();
        QueryProfile profile =
                checked.run(numbered.aggregate(max("place")), lanes(4)).profile();
        assertThat(names(profile)).doesNotContain("gather", "sort", "parallel sort");
        assertBalanced(node(profile, "number rows"), 4);
    }

    @Test
    void numberingHoldsBackNoMoreThanItsMemoryAllows() {
        Plan plan = Plan.scan(sortedSource(3, 300_000))
                .numberRows("place", asc("n"))
                .filter(col("place").eq(col("n").plus(1)))
                .aggregate(count());

        assertThat(checked.rows(plan, lanes(3).withMemoryLimit(1 << 20))).containsExactly(row(900_000L));
    }

    @Test
    void aLaneThatStopsInTheMiddleOfASplitLeavesNoWrongNumbers() {
        takeEqualTurns();
        Plan numbered = Plan.scan(sortedSource(4, 100)).numberRows("place", asc("n"));

        assertThat(checked.rows(misnumberedIfALaneStops(numbered), lanes(2).withBatchRows(10)))
                .containsExactly(row(0L));
    }

    /** The first lane stops after one batch, as it may under a limit. */
    private static Plan misnumberedIfALaneStops(Plan numbered) {
        LaneOperator firstLaneStops = LaneOperator.of(lane -> lane.lane() > 0
                ? Operator.mapping(lane.input(0), batch -> batch)
                : () -> lane.input(0).poll() != null ? Step.DONE : lane.input(0).needOrDone());
        return numbered.apply(firstLaneStops)
                .filter(col("place").ne(col("n").plus(1)))
                .aggregate(count());
    }

    /** A join that has spilled has claimed all its splits before the first is numbered. */
    @Test
    void aLaneThatStopsBeforeItsLaterSplitsLeavesNoOtherWaitingForThem() {
        takeEqualTurns();
        Plan numbered = Plan.scan(sortedSource(10, 1_000))
                .semiJoin(NumberSource.scan(1, 60_000).rename("n", "m"), on("n", "m"))
                .numberRows("place", asc("n"));

        CheckedEngine.Result result = checked.run(
                misnumberedIfALaneStops(numbered), lanes(2).withBatchRows(256).withMemoryLimit(1 << 20));

        assertThat(result.rows()).containsExactly(row(0L));
        assertThat(node(result.profile(), "semi hash join").spilledPages()).isPositive();
    }

    /** The lane that has the earliest split is held up by a merge, which waits for a lane that awaits its count. */
    @Test
    void numberingUnderAMergeDoesNotDeadlock() {
        Plan zeros = Plan.scan(new GeneratedSource(NUMBERS, 1, 1, (i, row) -> row.setLong(0, 0)))
                .rename("n", "zero");
        Plan plan = Plan.scan(sortedSource(6, 2_000))
                .numberRows("place", asc("n"))
                .mergeJoin(Plan.scan(sortedSource(6, 2_000)), on("n", "n"))
                .withColumn("gap", col("place").minus(col("n")).minus(1))
                .join(zeros, on("gap", "zero"))
                .aggregate(count());

        assertThat(checked.rows(
                        plan, lanes(3).withBatchRows(50).withPageBytes(256).withChannelDepth(1)))
                .containsExactly(row(12_000L));
    }

    @Test
    void lanesTakeTurnsAtASourceWithOneSplitAndKeepItsOrder() {
        GeneratedSource source = sortedSource(1, 2_000);
        Plan joined = Plan.scan(source).join(NumberSource.scan(2, 1_000).rename("n", "m"), on("n", "m"));
        Plan misnumbered = joined.numberRows("place", asc("n"))
                .filter(col("place").ne(col("n").plus(1)))
                .aggregate(count());

        assertRows(misnumbered, List.of(row(0L)));
        assertRows(joined.groupBy("n").aggregate(), NumberSource.rows(0, 2_000));
        assertThat(source.openReaders()).isZero();
        takeEqualTurns();
        QueryOptions options = QueryOptions.defaults().withMaxLanes(4).withBatchRows(50);
        assertBalanced(node(checked.run(misnumbered, options).profile(), "hash join"), 4);
        assertThat(node(
                                checked.run(Plan.scan(source).aggregate(count()), options)
                                        .profile(),
                                "scan")
                        .lanes())
                .isOne();
    }

    @Test
    void aFailureOfASharedSplitEndsTheQueryAndClosesItsReader() {
        GeneratedSource source = new GeneratedSource(NUMBERS, 1, 2_000, (i, row) -> row.setLong(0, 1 / (1_000 - i)));
        Plan plan = Plan.scan(source).groupBy("n").aggregate();

        assertThatThrownBy(() -> checked.rows(plan, lanes(4).withBatchRows(50)))
                .isInstanceOf(ArithmeticException.class);
        assertThat(source.openReaders()).isZero();
    }
}
