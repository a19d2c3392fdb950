package dev.anabranch.join;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.sum;
import static dev.anabranch.support.CheckedEngine.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Plan;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.support.CheckedEngine;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.table.MemoryTable;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Joins whose probe side is long enough for its filter to take up the sieve of the build side's keys. */
class SieveTest extends EngineFixture {
    private static final int PROBE_ROWS = 40_000;
    private static final int RANGE = 200;

    /** Keys that are a power of two away from a present one wrap around onto its bit. */
    @ParameterizedTest
    @CsvSource({
        "0, 8",
        "-100, 16",
        "-100, 32",
        "2147483600, 32",
        "-2147483700, 32",
        "4294967296, 32",
        "-100, 64",
        "9223372036854775607, 64",
        "-9223372036854775808, 64"
    })
    void keysOutsideTheBitmapsRangeMatchNothing(long min, int probeBits) {
        SplittableRandom random = new SplittableRandom(min);
        Set<Long> present =
                random.longs(20, 0, RANGE).map(offset -> min + offset).boxed().collect(Collectors.toSet());
        MemoryTable.Builder probe = table("k", "id");
        long matches = 0;
        long idSum = 0;
        for (long id = 0; id < PROBE_ROWS; id++) {
            long wide = min + random.nextInt(-5, RANGE + 5) + ((long) random.nextInt(-1, 2) << random.nextInt(8, 64));
            long key = wide << (Long.SIZE - probeBits) >> (Long.SIZE - probeBits);
            boolean isNull = id > PROBE_ROWS * 3 / 4 && id % 7 == 0;
            probe.addRow(isNull ? null : key, id);
            if (!isNull && id >= 10 && present.contains(key)) {
                matches++;
                idSum += id;
            }
        }
        MemoryTable.Builder build = table("key");
        present.forEach(build::addRow);
        Plan plan = Plan.scan(probe.build())
                .filter(col("id").ge(10))
                .join(Plan.scan(build.build()), on("k", "key"))
                .aggregate(count(), sum("id"));

        CheckedEngine.Result result = checked.run(plan, lanes(1));

        assertThat(result.rows()).containsExactly(row(matches, matches == 0 ? null : idSum));
        assertThat(node(result.profile(), "filter").rows())
                .as("rows that the sieve let through")
                .isLessThan(PROBE_ROWS / 2);
    }

    /** Each key has one to twelve rows, so some chains are longer than what is fetched ahead. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void sparseKeysAreSievedByTheFirstOfThem(boolean hasSecondKey) {
        long step = 1_000_003_000_019L;
        MemoryTable.Builder build = table("key", "other", "w");
        for (long key = 0; key < 400; key++) {
            for (long copy = 0; copy <= key % 12; copy++) {
                build.addRow(100 * key * step, copy % 2, copy);
            }
        }
        List<List<Object>> expected = new ArrayList<>();
        for (long id = 0; id < PROBE_ROWS; id += 100) {
            for (long copy = 0; copy <= id / 100 % 12; copy++) {
                if (!hasSecondKey || copy % 2 == id % 11) {
                    expected.add(row(id, copy));
                }
            }
        }
        MemoryTable.Builder probe = table("k", "id", "a");
        LongStream.range(0, PROBE_ROWS).forEach(id -> probe.addRow(id % 100 == 99 ? null : id * step, id, id % 11));
        Plan plan = Plan.scan(probe.build())
                .filter(col("id").ge(0))
                .join(Plan.scan(build.build()), hasSecondKey ? on("k", "key").and("a", "other") : on("k", "key"))
                .select("id", "w");

        CheckedEngine.Result result = checked.run(plan, lanes(1).withBatchRows(500));

        assertThat(result.rows()).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(node(result.profile(), "filter").rows()).isLessThan(PROBE_ROWS / 2);
    }

    @Test
    void eachOfTwoJoinsSievesItsOwnColumnThroughARenaming() {
        Plan plan = numbered()
                .select(col("b").as("second"), col("id"), col("a").as("first"))
                .join(keys("x", 3, 9), on("first", "x"))
                .join(keys("y", 5), on("second", "y"))
                .select("id");

        CheckedEngine.Result result = checked.run(plan, lanes(1));

        assertThat(result.rows())
                .isEqualTo(LongStream.range(0, PROBE_ROWS)
                        .filter(id -> (id % 11 == 3 || id % 11 == 9) && id % 13 == 5)
                        .mapToObj(id -> row(id))
                        .toList());
        assertThat(node(result.profile(), "filter").rows()).isLessThan(PROBE_ROWS / 3);
    }

    @Test
    void aSieveHidesNoErrorOfARowThatDoesNotJoin() {
        long last = PROBE_ROWS - 1;
        Plan plan = numbered()
                .withColumn("quotient", col("id").dividedBy(col("id").minus(last)))
                .join(keys("x", (last + 1) % 11), on("a", "x"));
        assertFails(ErrorCategory.DIVISION_BY_ZERO, () -> checked.rows(plan, lanes(1)));
    }

    @Test
    void aLimitCountsTheRowsThatDoNotJoin() {
        Plan plan = numbered().limit(33_000).join(keys("x", 3), on("a", "x")).aggregate(count());
        assertThat(checked.rows(plan, lanes(1))).containsExactly(row(3000L));
    }

    private static Plan numbered() {
        MemoryTable.Builder table = table("id", "a", "b");
        LongStream.range(0, PROBE_ROWS).forEach(id -> table.addRow(id, id % 11, id % 13));
        return Plan.scan(table.build()).filter(col("id").ge(0));
    }

    private static Plan keys(String column, long... keys) {
        MemoryTable.Builder table = table(column);
        Arrays.stream(keys).forEach(table::addRow);
        return Plan.scan(table.build());
    }

    private static MemoryTable.Builder table(String... columns) {
        return MemoryTable.builder(
                        "t",
                        Schema.of(Arrays.stream(columns)
                                .map(name -> Column.nullable(name, Type.BIGINT))
                                .toList()))
                .splitRows(10_000);
    }
}
