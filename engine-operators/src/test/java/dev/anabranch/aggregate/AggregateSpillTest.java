package dev.anabranch.aggregate;

import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.max;
import static dev.anabranch.function.Aggregates.min;
import static dev.anabranch.function.Aggregates.sum;
import static dev.anabranch.support.CheckedEngine.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.QueryOptions;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.operator.Operator;
import dev.anabranch.profile.NodeProfile;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.spill.SpillDevice;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.FaultyDisk;
import dev.anabranch.support.FaultyDisk.Fault;
import dev.anabranch.support.GeneratedSource;
import dev.anabranch.support.HostOperator;
import dev.anabranch.support.NumberSource;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Row;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class AggregateSpillTest extends EngineFixture {
    private static final int COPIES = 3;
    private static final Schema SCHEMA = Schema.of(
            Column.nullable("k", Type.BIGINT), Column.notNull("name", Type.VARCHAR), Column.notNull("n", Type.BIGINT));

    /** Row {@code n} belongs to group {@code n % groups}, and group 0 has a NULL key. */
    private static Plan grouped(int groups, int padding) {
        String pad = "ß".repeat(padding);
        GeneratedSource source = new GeneratedSource(
                SCHEMA,
                10 * COPIES,
                groups / 10,
                (n, row) -> row.set(0, n % groups == 0 ? null : n % groups * 7_919)
                        .set(1, pad + n / groups)
                        .setLong(2, n));
        return Plan.scan(source).groupBy("k").aggregate(count(), sum("n"), min("n"), max("name"));
    }

    private static void assertGroups(Iterator<Row> rows, BitSet seen, int groups, int padding) {
        String name = "ß".repeat(padding) + (COPIES - 1);
        rows.forEachRemaining(row -> {
            long group = (Long) row.get(3);
            List<Object> expected = row(group == 0 ? null : group * 7_919, 3L, 3 * (group + groups), group, name);
            if (seen.get((int) group) || !expected.equals(row.values())) {
                throw new AssertionError(row + " is wrong or came twice; expected " + expected);
            }
            seen.set((int) group);
        });
        assertThat(seen.cardinality()).isEqualTo(groups);
    }

    private QueryProfile runChecked(int groups, int padding, QueryOptions options) {
        try (Query query = engine().start(grouped(groups, padding), options)) {
            assertGroups(query.rows().iterator(), new BitSet(), groups, padding);
            return query.profile();
        }
    }

    @ParameterizedTest
    @CsvSource({
        // groups, padding, lanes, batch rows, KiB, fused
        "60000,     0, 1, 4096, 2048, false",
        "60000,     0, 2, 4096, 2048, true",
        "60000,     0, 7,  512, 2048, false",
        "60000,     0, 32, 4096, 3072, false",
        "40000,     0, 2,    1,  512, true",
        " 4000,   500, 3, 4096, 6144, false",
        "  100, 40000, 2, 4096, 8192, false"
    })
    void givesEveryGroupOnceWithinTheLimit(
            int groups, int padding, int lanes, int batchRows, long kibibytes, boolean fused) {
        QueryOptions options = lanes(lanes)
                .withBatchRows(batchRows)
                .withMemoryLimit(kibibytes << 10)
                .withFusionAfter(fused ? 0 : Long.MAX_VALUE);

        QueryProfile profile = runChecked(groups, padding, options);

        NodeProfile aggregate = node(profile, "aggregate");
        assertThat(aggregate.spilledPages()).isPositive().isEqualTo(profile.spilledPages());
        assertThat(aggregate.spilledBytes()).isGreaterThan(aggregate.spilledPages());
        assertThat(profile.peakMemoryBytes()).isBetween(aggregate.peakMemoryBytes(), kibibytes << 10);
        assertThat(profile.toString()).containsPattern("spilled [\\d,]+ pages");
    }

    @Test
    void spillsNothingWhileMemoryLasts() {
        assertThat(runChecked(60_000, 0, lanes(2)).spilledPages()).isZero();
    }

    /** A table may take an eighth of the limit, and each of the first partitions holds several times that. */
    @Test
    void partitionsAgainWhatIsStillTooLarge() {
        QueryProfile once = runChecked(150_000, 0, lanes(1).withBatchRows(256).withMemoryLimit(4 << 20));
        QueryProfile again = runChecked(150_000, 0, lanes(1).withBatchRows(256).withMemoryLimit(512 << 10));

        assertThat(again.peakMemoryBytes()).isLessThanOrEqualTo(512 << 10);
        assertThat(node(again, "aggregate").spilledBytes())
                .isGreaterThan(node(once, "aggregate").spilledBytes() * 3 / 2);
    }

    @Test
    void aQueryWhoseReaderHasPausedGivesUpMemoryToAnother() {
        use(Engine.builder().workers(1).memoryBudget(32 << 20));
        try (Query paused = engine().start(grouped(80_000, 0), lanes(1).withChannelDepth(1))) {
            Iterator<Row> rows = paused.rows().iterator();
            assertThat(rows.hasNext()).isTrue();
            awaitParked(paused);
            long held = engine().memoryInUse();
            assertThat(paused.profile().spilledPages()).isZero();

            Plan greedy = NumberSource.scan(1, 1).apply(HostOperator.of(context -> lane -> {
                context.memory().reserve((32 << 20) - held * 3 / 4);
                return Operator.mapping(lane.input(0), batch -> batch);
            }));
            assertThat(checked.rows(greedy, lanes(1))).containsExactly(row(0L));

            assertThat(paused.profile().spilledPages()).isPositive();
            assertGroups(rows, new BitSet(), 80_000, 0);
        }
    }

    @Test
    void cancellingInTheMiddleOfASpillFreesTheDisk() {
        try (Query query = engine().start(
                        Plan.scan(NumberSource.endless()).groupBy("n").aggregate(count()),
                        lanes(2).withMemoryLimit(2 << 20))) {
            awaitUntil(() -> query.profile().spilledPages() > 0);
            assertThat(engine().diskInUse()).isPositive();
            assertThat(query.profile().toString()).startsWith("running").contains("spilled");
        }
        assertThat(engine().diskInUse()).isZero();
    }

    @Test
    void reachingTheDiskQuotaIsOneClearError(@TempDir Path directory) {
        use(Engine.builder().workers(2).spillDirectory(directory).diskQuota(512 << 10));
        assertSpillFails("disk quota of 524288 bytes");
        assertThat(directory).isEmptyDirectory();
        assertThat(runChecked(6_000, 0, lanes(1).withBatchRows(256).withMemoryLimit(128 << 10))
                        .spilledPages())
                .isPositive();
    }

    @ParameterizedTest
    @EnumSource
    void aFaultyDiskIsOneClearErrorAndTheNextQueryWorks(Fault fault, @TempDir Path directory) {
        FaultyDisk disk = new FaultyDisk(SpillDevice.filesIn(directory), fault);
        use(Engine.builder().workers(2).spillDevices(disk));

        assertSpillFails(fault == Fault.CORRUPT ? "corrupt" : "the disk says no");

        disk.fault = null;
        assertThat(runChecked(40_000, 0, lanes(2).withMemoryLimit(1 << 20)).spilledPages())
                .isPositive();
        checked.close();
        assertThat(disk.openDevices).hasValue(0);
        assertThat(directory).isEmptyDirectory();
    }

    private void assertSpillFails(String cause) {
        try (Query query = engine().start(grouped(40_000, 0), lanes(2).withMemoryLimit(1 << 20))) {
            assertFails(ErrorCategory.SPILL_FAILED, query::toList).hasMessageContainingAll(cause, "aggregate");
            assertThat(engine().memoryInUse()).isZero();
            assertThat(engine().diskInUse()).isZero();
        }
    }
}
