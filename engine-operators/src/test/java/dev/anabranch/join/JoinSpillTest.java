package dev.anabranch.join;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.max;
import static dev.anabranch.function.Aggregates.sum;
import static dev.anabranch.support.CheckedEngine.row;
import static dev.anabranch.type.SortKey.asc;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Engine;
import dev.anabranch.JoinKeys;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.QueryOptions;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.exchange.Exchange;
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
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Row;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Joins whose right input does not fit in memory, or no longer does. */
class JoinSpillTest extends EngineFixture {
    private static final long KIB = 1 << 10;
    private static final long MIB = 1 << 20;

    /** Every {@code hotEvery}th row has one key and every 37th has none. Long text keys make few rows large. */
    private static SampleTable table(String key, int rows, int keyRange, int hotEvery) {
        Random random = new Random(rows);
        Schema schema = Schema.of(Column.nullable(key, Type.VARCHAR), Column.notNull(key + "id", Type.INT));
        return SampleTable.of(
                schema,
                rows,
                i -> row(
                        i % 37 == 36 ? null : (i % hotEvery == 0 ? 0 : random.nextInt(keyRange)) + "é".repeat(300), i));
    }

    private static JoinKeys keys(String method) {
        return switch (method) {
            case "hash" -> on("a", "b");
            case "partitioned" -> on("a", "b").partitioned();
            default -> on(col("a").eq(col("b")));
        };
    }

    private static NodeProfile join(QueryProfile profile) {
        return profile.nodes().stream()
                .filter(node -> node.name().endsWith("join"))
                .findFirst()
                .orElseThrow();
    }

    @ParameterizedTest
    @CsvSource({
        // method, left rows, right rows, keys, a hot right key every, residual, lanes, batch rows
        "hash,        500, 2000,    1500, 9999, false, 1, 64",
        "hash,        500, 2000,    1500, 9999, true,  3,  7",
        "hash,        500, 2000,    1500,    2, true,  2, 64",
        "hash,        500, 2000, 9999999, 9999, false, 2, 64",
        "partitioned, 500, 2000,    1500,    3, true,  2, 16",
        "loops,       400,  450,     400, 9999, true,  2, 64",
        "loops,       450,  400, 9999999, 9999, false, 3, 64"
    })
    void everyKindGivesItsRowsWithinTheLimit(
            String method,
            int left,
            int right,
            int keyRange,
            int hotEvery,
            boolean residual,
            int lanes,
            int batchRows) {
        QueryOptions options =
                lanes(lanes).withBatchRows(batchRows).withMemoryLimit(768 * KIB).withChannelDepth(1);
        JoinKeys keys = residual ? keys(method).where(col("aid").lt(col("bid"))) : keys(method);

        new PlainJoins(
                        table("a", left, keyRange, 250),
                        table("b", right, keyRange, hotEvery),
                        (l, r) -> !residual || l < r)
                .forEachKind(keys, (plan, expected) -> {
                    if (expected == null) {
                        assertFails(ErrorCategory.TOO_MANY_ROWS, () -> checked.rows(plan, options));
                        return;
                    }
                    CheckedEngine.Result result = checked.run(plan, options);
                    PlainSql.assertSameRows(plan.explain(), result.rows(), expected);
                    assertThat(join(result.profile()).spilledPages())
                            .as(plan.explain())
                            .isPositive();
                });
    }

    /** The budget shrinks once the reader has some rows and the lanes have parked, and then comes back. */
    @ParameterizedTest
    @CsvSource({"hash, 1, 1", "hash, 3, 40", "partitioned, 2, 1"})
    void aTableThatAPausedReaderPinsIsGivenUp(String method, int lanes, int rowsRead) {
        QueryOptions options = lanes(lanes).withBatchRows(16).withChannelDepth(1);
        long budget = 16 * MIB;
        use(Engine.builder().workers(2).memoryBudget(budget));

        new PlainJoins(table("a", 1500, 2000, 500), table("b", 2000, 2000, 20), (l, r) -> true)
                .forEachKind(keys(method), (plan, expected) -> {
                    if (expected == null || expected.size() < 500) {
                        return;
                    }
                    List<List<Object>> rows = new ArrayList<>();
                    try (Query query = engine().start(plan, options)) {
                        Iterator<Row> reader = query.rows().iterator();
                        while (rows.size() < rowsRead) {
                            rows.add(reader.next().values());
                        }
                        awaitParked(query);
                        assertThat(engine().memoryInUse()).isGreaterThan(MIB);
                        engine().setMemoryBudget(MIB);
                        awaitUntil(() -> engine().memoryInUse() < MIB);
                        engine().setMemoryBudget(budget);
                        reader.forEachRemaining(row -> rows.add(row.values()));
                    }
                    PlainSql.assertSameRows(plan.explain(), rows, expected);
                });
    }

    private static Plan numbers(String name, long count) {
        return Plan.scan(new GeneratedSource(
                Schema.of(Column.notNull(name, Type.BIGINT)),
                20,
                count / 20,
                (n, row) -> row.setLong(0, n),
                asc(name)));
    }

    @ParameterizedTest
    @CsvSource({"1, 256", "3, 1024"})
    void anOrderThatThePlanReliesOnIsKept(int lanes, long kibibytes) {
        Plan evens = numbers("m", 60_000).select(col("m").minus(col("m").mod(2)).as("m"));
        Plan plan = numbers("n", 40_000).join(evens, on("n", "m")).numberRows("place", asc("n"));

        CheckedEngine.Result result = checked.run(
                plan.select("n", "place"), lanes(lanes).withBatchRows(256).withMemoryLimit(kibibytes * KIB));

        assertThat(plan.explain()).doesNotContain("sort");
        assertThat(join(result.profile()).spilledPages()).isPositive();
        PlainSql.assertSameSequence(
                lanes,
                result.rows(),
                LongStream.range(0, 40_000).mapToObj(i -> row(i - i % 2, i + 1)).toList());
    }

    @Test
    void anOrderIsKeptWhenTheTableIsEvictedHalfWay() {
        use(Engine.builder().workers(2).memoryBudget(32 * MIB));
        Plan plan = numbers("n", 100_000)
                .semiJoin(numbers("m", 200_000), on("n", "m"))
                .orderBy(asc("n"));

        try (Query query = engine().start(plan, lanes(3).withChannelDepth(1))) {
            Iterator<Row> reader = query.rows().iterator();
            for (long n = 0; n < 100_000; n++) {
                assertThat(reader.next().get(0)).isEqualTo(n);
                if (n == 7_000) {
                    engine().setMemoryBudget(2 * MIB);
                    awaitUntil(() -> engine().memoryInUse() < 2 * MIB);
                }
            }
            assertThat(reader.hasNext()).isFalse();
        }
    }

    @Test
    void rowsStayInTheLanesThatTheHostChose() {
        Plan plan = NumberSource.scan(4, 10_000)
                .select(col("n").mod(100).as("g"), col("n"))
                .exchange(Exchange.hash(3, "g"))
                .leftJoin(numbers("m", 100_000), on("n", "m"))
                .join(numbers("g", 100), on("g", "g").partitioned())
                .aggregate(count("m"));

        CheckedEngine.Result result = checked.run(plan, lanes(3).withMemoryLimit(2 * MIB));

        assertThat(result.rows()).containsExactly(row(40_000L));
        assertThat(node(result.profile(), "left hash join").spilledPages()).isPositive();
    }

    @Test
    void aLaneThatStopsEarlyLeavesTheOtherToFinish() {
        for (int stopsAfter : new int[] {0, 1}) {
            LaneOperator firstLaneStops = LaneOperator.of(lane -> lane.lane() > 0
                    ? Operator.mapping(lane.input(0), batch -> batch)
                    : () -> stopsAfter == 0 || lane.input(0).poll() != null
                            ? Step.DONE
                            : lane.input(0).needOrDone());
            Plan plan = numbers("n", 50_000)
                    .exchange(Exchange.hash(2, "n"))
                    .fullJoin(numbers("m", 50_000), on("n", "m"))
                    .apply(firstLaneStops)
                    .aggregate(count(), count("n"), count("m"));

            CheckedEngine.Result result = checked.run(plan, lanes(2).withMemoryLimit(MIB));

            assertThat(join(result.profile()).spilledPages()).isPositive();
            long rows = (Long) result.rows().get(0).get(0);
            assertThat(rows).isBetween(20_000L, 50_000L);
            assertThat(result.rows()).containsExactly(row(rows, rows, rows));
        }
    }

    @Test
    void partitioningGoesOnWhileItHelpsAndStopsAtOneRepeatedKey() {
        QueryOptions options = lanes(2).withMemoryLimit(MIB);
        Plan left = numbers("n", 300_000);
        Plan right = numbers("v", 200_000);

        CheckedEngine.Result spread = checked.run(left.join(right, on("n", "v")).aggregate(count(), sum("v")), options);
        CheckedEngine.Result repeated = checked.run(
                left.join(right.withColumn("k", col("v").times(0)), on("n", "k"))
                        .aggregate(count(), sum("v")),
                options);

        assertThat(spread.rows()).containsExactly(row(200_000L, 19_999_900_000L));
        assertThat(join(spread.profile()).counters()).containsKey("partitions split again");
        assertThat(repeated.rows()).containsExactly(row(200_000L, 19_999_900_000L));
        assertThat(join(repeated.profile()).counters()).containsOnlyKeys("further passes");
    }

    /** Nine rows in ten of the larger input have the key 0, or none. */
    @ParameterizedTest
    @CsvSource({"hot left", "NULL left", "hot right"})
    void lanesShareTheRowsOfAHotKeyOnDisk(String skew) {
        use(Engine.builder().workers(0).slice(Duration.ofNanos(1)));
        Long hot = skew.startsWith("hot") ? Long.valueOf(0) : null;
        Plan skewed = Plan.scan(new GeneratedSource(
                Schema.of(Column.nullable("k", Type.BIGINT)),
                20,
                15_000,
                (n, row) -> row.set(0, n % 10 == 0 ? Long.valueOf(n / 10) : hot)));
        Plan plan = skew.endsWith("left")
                ? skewed.leftJoin(numbers("m", 100_000), on("k", "m"))
                : numbers("m", 30_000).rightJoin(skewed, on("m", "k"));

        CheckedEngine.Result result = checked.run(
                plan.aggregate(count(), sum("m")), lanes(4).withBatchRows(512).withMemoryLimit(2 * MIB));

        assertThat(result.rows()).containsExactly(row(300_000L, 449_985_000L));
        assertThat(join(result.profile()).spilledPages()).isPositive();
        assertThat(join(result.profile()).rowsPerLane()).allMatch(rows -> rows <= 150_000);
    }

    /** Equal keys pack to almost nothing, so no disk quota would stop it before the heap was full of receipts. */
    @Test
    void keepingTrackOfPagesOnDiskIsCharged() {
        Plan zeros = NumberSource.scan(1, 8_000_000).select(col("n").times(0).as("zero"));
        Plan plan = numbers("m", 20).join(zeros, on("m", "zero")).aggregate(count(), sum("zero"));

        assertFails(
                ErrorCategory.OUT_OF_MEMORY,
                () -> checked.rows(plan, lanes(1).withBatchRows(256).withMemoryLimit(192 * KIB)));
    }

    @Test
    void aKeyThatIsHotOnBothSidesOfASemiJoinTakesOnePass() {
        Plan zeros = numbers("n", 200_000).select(col("n").times(0).as("k"));

        CheckedEngine.Result result = checked.run(
                zeros.semiJoin(zeros.filter(col("k").ge(0)), on("k", "k")).aggregate(count()),
                lanes(2).withMemoryLimit(2 * MIB));

        assertThat(result.rows()).containsExactly(row(200_000L));
        assertThat(join(result.profile()).spilledPages()).isPositive();
        assertThat(join(result.profile()).counters()).isEmpty();
    }

    @Test
    void tablesThatWaitForTheirProbeMakeRoomForLaterOnes() {
        Plan plan = numbers("n", 50_000);
        for (int i = 0; i < 4; i++) {
            plan = plan.join(numbers("m" + i, 40_000), on("n", "m" + i));
        }

        CheckedEngine.Result result =
                checked.run(plan.aggregate(count(), max("m3")), lanes(2).withMemoryLimit(3 * MIB));

        assertThat(result.rows()).containsExactly(row(40_000L, 39_999L));
        assertThat(result.profile().spilledPages()).isPositive();
    }

    private static Plan oneKey(String value, int rows) {
        Schema schema = Schema.of(Column.notNull(value + "key", Type.BIGINT), Column.notNull(value, Type.BIGINT));
        return Plan.scan(new GeneratedSource(
                schema, 1, rows, (n, row) -> row.setLong(0, 7).setLong(1, n), asc(value + "key")));
    }

    @Test
    void aMergeJoinOfAHugeRunAndThreeRowsFitsEitherWayRound() {
        QueryOptions options = lanes(2).withMemoryLimit(4 * MIB);
        Plan many = oneKey("m", 1_000_000);
        Plan three = oneKey("t", 3);

        CheckedEngine.Result held =
                checked.run(three.mergeJoin(many, on("tkey", "mkey")).aggregate(count(), sum("m")), options);
        CheckedEngine.Result streamed =
                checked.run(many.mergeJoin(three, on("mkey", "tkey")).aggregate(count(), sum("m")), options);

        assertThat(held.rows())
                .containsExactly(row(3_000_000L, 1_499_998_500_000L))
                .isEqualTo(streamed.rows());
        assertThat(join(held.profile()).spilledPages()).isPositive();
        assertThat(join(streamed.profile()).spilledPages()).isZero();
    }

    @Test
    void aSpilledRunRemembersWhichOfItsRowsMatched() {
        JoinKeys keys = on("tkey", "mkey").where(col("m").mod(10).eq(col("t"))).byMerge();
        Plan plan = oneKey("t", 3).fullJoin(oneKey("m", 200_000), keys).aggregate(count(), count("t"), sum("m"));

        CheckedEngine.Result result = checked.run(plan, lanes(1).withMemoryLimit(MIB));

        assertThat(result.rows()).containsExactly(row(200_000L, 60_000L, 19_999_900_000L));
        assertThat(join(result.profile()).spilledPages()).isPositive();
    }

    @Test
    void cancellingAJoinOfAnEndlessRightInputFreesTheDisk() {
        Plan plan = numbers("m", 20).join(Plan.scan(NumberSource.endless()), on("m", "n"));
        try (Query query = engine().start(plan, lanes(2).withMemoryLimit(MIB))) {
            awaitUntil(() -> query.profile().spilledPages() > 0);
        }
        assertThat(engine().diskInUse()).isZero();
    }
}
