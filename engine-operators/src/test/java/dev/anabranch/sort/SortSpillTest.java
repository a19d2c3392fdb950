package dev.anabranch.sort;

import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.support.CheckedEngine.row;
import static dev.anabranch.type.SortKey.asc;
import static dev.anabranch.type.SortKey.desc;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.QueryOptions;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.function.Aggregates;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.spill.SpillDevice;
import dev.anabranch.support.CheckedEngine;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.FaultyDisk;
import dev.anabranch.support.GeneratedSource;
import dev.anabranch.support.PlainSql;
import dev.anabranch.support.SampleTable;
import dev.anabranch.support.SampleValues;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Row;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SortSpillTest extends EngineFixture {
    private static final int MIB = 1 << 20;

    /** A prime, so that multiplying by it shuffles the numbers below any smaller count. */
    private static final long SHUFFLE = 1_000_003;

    private static final Schema TEXTS = Schema.of(Column.notNull("n", Type.BIGINT), Column.notNull("t", Type.VARCHAR));

    /** How the numbers below a count arrive. */
    enum Arrival {
        SHUFFLED,
        RISING,
        FALLING;

        long number(long index, long count) {
            return this == SHUFFLED ? index * SHUFFLE % count : this == RISING ? index : count - 1 - index;
        }
    }

    /** Each number once, with a text that sorts as it does and differs only at its end. */
    private static Plan numbers(int count, int padding, Arrival arrival) {
        String pad = "x".repeat(padding);
        return Plan.scan(new GeneratedSource(TEXTS, 32, count / 32, (index, row) -> {
            long n = arrival.number(index, count);
            row.setLong(0, n).set(1, pad + (10_000_000 + n));
        }));
    }

    /** Checks that the rows from one number up to another follow. */
    private static void assertCounts(Iterator<Row> rows, long from, long to, int padding) {
        String pad = "x".repeat(padding);
        for (long n = from; n < to; n++) {
            List<Object> values = rows.next().values();
            if (!values.subList(0, 2).equals(row(n, pad + (10_000_000 + n)))) {
                throw new AssertionError("row " + n + " is " + values.get(0));
            }
        }
    }

    private QueryProfile runCounting(Plan plan, int count, int padding, QueryOptions options) {
        try (Query query = engine().start(plan, options)) {
            Iterator<Row> rows = query.rows().iterator();
            assertCounts(rows, 0, count, padding);
            assertThat(rows.hasNext()).isFalse();
            return query.profile();
        }
    }

    @ParameterizedTest
    @CsvSource({"SHUFFLED, n, 1", "SHUFFLED, t, 3", "RISING, n, 2", "FALLING, t, 2"})
    void sortsManyTimesItsLimitHoweverRowsArrive(Arrival arrival, String key, int lanes) {
        Plan plan = numbers(64_000, 100, arrival).orderBy(asc(key));

        QueryProfile profile =
                runCounting(plan, 64_000, 100, lanes(lanes).withBatchRows(100).withMemoryLimit(2 * MIB));

        assertThat(node(profile, "parallel sort").spilledBytes()).isGreaterThan(4 * MIB);
        assertThat(profile.peakMemoryBytes()).isLessThanOrEqualTo(2 * MIB);
    }

    @Test
    void writesShuffledRowsOnceAndNothingWhileMemoryLasts() {
        Plan plan = numbers(64_000, 200, Arrival.SHUFFLED).orderBy(asc("n"));
        assertThat(runCounting(plan, 64_000, 200, lanes(2)).spilledPages()).isZero();

        QueryProfile profile = runCounting(plan, 64_000, 200, lanes(2).withMemoryLimit(6 * MIB));
        assertThat(node(profile, "parallel sort").spilledBytes()).isBetween(6L * MIB, 64_000L * 230);
    }

    @Test
    void spillsKeysOfEveryTypeWithNullsAndHotValues() {
        Random random = new Random(5);
        List<Column> columns = new ArrayList<>();
        SampleValues.types().forEach(type -> columns.add(Column.nullable("k" + columns.size(), type)));
        List<List<Object>> pools = SampleValues.types().stream()
                .map(type -> SampleValues.pool(type, 20, random))
                .toList();
        SampleTable table = SampleTable.of(
                Schema.of(columns),
                9_000,
                i -> pools.stream()
                        .map(pool -> i % 3 == 0 ? pool.get(0) : SampleValues.pick(pool, random))
                        .toList());
        Plan scan = table.scan();
        for (int round = 0; round < 3; round++) {
            Collections.rotate(columns, 3);
            SortKey[] keys = columns.stream()
                    .map(column -> new SortKey(column.name(), random.nextBoolean(), random.nextBoolean()))
                    .toArray(SortKey[]::new);

            CheckedEngine.Result result =
                    checked.run(scan.orderBy(keys), lanes(2).withBatchRows(64).withMemoryLimit(MIB / 2));

            assertThat(result.profile().spilledPages()).isPositive();
            PlainSql.assertSameSequence(
                    round,
                    result.rows(),
                    table.rows().stream()
                            .sorted(PlainSql.order(table.schema(), keys))
                            .toList());
        }
    }

    @Test
    void aSpilledSortComparesTextByCodePoint() {
        String low = "\uFF21".repeat(20);
        String high = "\uD83D\uDE00".repeat(20);
        Plan texts = Plan.scan(new GeneratedSource(
                TEXTS, 4, 5_000, (index, row) -> row.setLong(0, index).set(1, index % 2 == 0 ? high : low)));

        CheckedEngine.Result result = checked.run(
                texts.orderBy(asc("t")).select("t"), lanes(2).withBatchRows(100).withMemoryLimit(MIB));

        assertThat(result.profile().spilledPages()).isPositive();
        assertThat(result.rows().subList(0, 10_000)).containsOnly(row(low));
        assertThat(result.rows().subList(10_000, 20_000)).containsOnly(row(high));
    }

    @Test
    void longStringsOfTenTimesTheBudgetStayWithinItWhileTheyAreReadSlowly() {
        use(Engine.builder().workers(2).memoryBudget(8 * MIB));
        try (Query query =
                engine().start(numbers(1_696, 50_000, Arrival.SHUFFLED).orderBy(asc("t")), lanes(2))) {
            Iterator<Row> rows = query.rows().iterator();
            for (int from = 0; from < 1_696; from += 106) {
                assertCounts(rows, from, from + 106, 50_000);
                awaitParked(query);
                assertThat(engine().memoryInUse()).isLessThanOrEqualTo(8 * MIB);
            }
            assertThat(rows.hasNext()).isFalse();
            assertThat(query.profile().peakMemoryBytes()).isLessThanOrEqualTo(8 * MIB);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void spillsBehindAPausedReaderWhenTheBudgetShrinks(boolean byLane) {
        Plan scan = numbers(64_000, 200, Arrival.SHUFFLED);
        Plan plan = byLane
                ? scan.sortEachLane(asc("n")).exchange(Exchange.gather().merging(asc("n")))
                : scan.orderBy(asc("n"));
        try (Query query = engine().start(plan, lanes(2).withBatchRows(256))) {
            Iterator<Row> rows = query.rows().iterator();
            assertCounts(rows, 0, 5_000, 200);
            awaitParked(query);
            assertThat(engine().memoryInUse()).isGreaterThan(10L * MIB);

            engine().setMemoryBudget(4 * MIB);
            awaitUntil(() -> engine().memoryInUse() <= 4 * MIB);

            assertCounts(rows, 5_000, 64_000, 200);
            assertThat(rows.hasNext()).isFalse();
        }
    }

    /** The first is a top-N whose rows do not fit, and the second is too long for one. */
    @ParameterizedTest
    @CsvSource({"16000, top-N", "50000, parallel sort"})
    void aLargeLimitSpillsToo(int count, String operator) {
        Plan plan = numbers(64_000, 200, Arrival.FALLING).orderBy(asc("n")).limit(count);

        QueryProfile profile =
                runCounting(plan, count, 200, lanes(2).withBatchRows(256).withMemoryLimit(3 * MIB));

        assertThat(node(profile, operator).spilledPages()).isPositive();
        assertThat(profile.peakMemoryBytes()).isLessThanOrEqualTo(3 * MIB);
    }

    @ParameterizedTest
    @EnumSource(names = {"SHUFFLED", "RISING"})
    void aLimitPastTheTopNDropsLaterRowsEarly(Arrival arrival) {
        // What can be dropped depends on which rows were sampled, and so on how the lanes take turns.
        use(Engine.builder().workers(0).slice(Duration.ZERO));
        Plan plan = numbers(320_000, 40, arrival).orderBy(asc("n")).limit(17_000);

        QueryProfile profile =
                runCounting(plan, 17_000, 40, lanes(2).withBatchRows(256).withMemoryLimit(8 * MIB));

        assertThat(node(profile, "parallel sort").spilledBytes()).isLessThan(320_000L * 48 / 4);
    }

    @Test
    void aFewLongBestRowsNeedNoDisk() {
        Plan plan = numbers(640, 20_000, Arrival.FALLING).orderBy(asc("n")).limit(3);
        assertThat(runCounting(plan, 3, 20_000, lanes(2).withMemoryLimit(8 * MIB))
                        .spilledPages())
                .isZero();
    }

    @Test
    void numbersSpilledRows() {
        Plan plan = numbers(64_000, 100, Arrival.SHUFFLED)
                .numberRows("place", desc("t"))
                .filter(col("place").plus(col("n")).eq(64_000))
                .aggregate(Aggregates.count());

        CheckedEngine.Result result =
                checked.run(plan, lanes(3).withBatchRows(256).withMemoryLimit(2 * MIB));

        assertThat(result.rows()).containsExactly(row(64_000L));
        assertThat(result.profile().spilledPages()).isPositive();
    }

    @Test
    void manyLanesWithHundredsOfSpilledPagesEachOpenFewFiles(@TempDir Path directory) {
        FaultyDisk disk = new FaultyDisk(SpillDevice.filesIn(directory), null);
        use(Engine.builder().workers(2).spillDevices(disk));
        Plan plan = numbers(64_000, 400, Arrival.SHUFFLED)
                .sortEachLane(asc("n"))
                .exchange(Exchange.gather().merging(asc("n")));

        QueryProfile profile = runCounting(
                plan,
                64_000,
                400,
                lanes(32).withBatchRows(32).withPageBytes(4_096).withMemoryLimit(6 * MIB));

        assertThat(node(profile, "sort").spilledPages()).isGreaterThan(32 * 200);
        // Devices stay open until the engine closes, so this is the most there have been.
        assertThat(disk.openDevices.get()).isBetween(1, 64);
    }

    @Test
    void reachingTheDiskQuotaIsOneClearError(@TempDir Path directory) {
        use(Engine.builder().workers(2).spillDirectory(directory).diskQuota(3 * MIB));
        assertSpillFails("disk quota");
        assertNextSortWorks();
        assertThat(directory).isEmptyDirectory();
    }

    @ParameterizedTest
    @EnumSource
    void aFaultyDiskIsOneClearErrorAndTheNextSortWorks(FaultyDisk.Fault fault, @TempDir Path directory) {
        FaultyDisk disk = new FaultyDisk(SpillDevice.filesIn(directory), fault);
        use(Engine.builder().workers(2).spillDevices(disk));

        assertSpillFails(fault == FaultyDisk.Fault.CORRUPT ? "corrupt" : "the disk says no");

        disk.fault = null;
        assertNextSortWorks();
        checked.close();
        assertThat(disk.openDevices).hasValue(0);
        assertThat(directory).isEmptyDirectory();
    }

    private void assertSpillFails(String cause) {
        Plan plan = numbers(9_600, 500, Arrival.SHUFFLED).orderBy(asc("n"));
        try (Query query = engine().start(plan, lanes(2).withBatchRows(64).withMemoryLimit(MIB))) {
            assertFails(ErrorCategory.SPILL_FAILED, query::toList).hasMessageContainingAll(cause, "sort");
            assertThat(engine().memoryInUse()).isZero();
            assertThat(engine().diskInUse()).isZero();
        }
    }

    private void assertNextSortWorks() {
        Plan plan = numbers(3_200, 500, Arrival.SHUFFLED).orderBy(asc("n"));
        assertThat(runCounting(plan, 3_200, 500, lanes(2).withBatchRows(64).withMemoryLimit(MIB))
                        .spilledPages())
                .isPositive();
    }
}
