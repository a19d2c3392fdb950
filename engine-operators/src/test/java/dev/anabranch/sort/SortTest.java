package dev.anabranch.sort;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.lit;
import static dev.anabranch.function.Aggregates.max;
import static dev.anabranch.function.Aggregates.min;
import static dev.anabranch.support.CheckedEngine.row;
import static dev.anabranch.type.SortKey.asc;
import static dev.anabranch.type.SortKey.desc;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Plan;
import dev.anabranch.QueryOptions;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.NumberSource;
import dev.anabranch.support.PlainSql;
import dev.anabranch.support.SampleTable;
import dev.anabranch.support.SampleValues;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SortTest extends EngineFixture {
    private final Random random = new Random(12);

    /** Keys {@code k0}, {@code k1} and so on, and a unique {@code id}. */
    private SampleTable table(List<Type> types, int distinct, int rows) {
        List<Column> columns = new ArrayList<>();
        types.forEach(type -> columns.add(Column.nullable("k" + columns.size(), type)));
        columns.add(Column.notNull("id", Type.INT));
        List<List<Object>> pools = types.stream()
                .map(type -> SampleValues.pool(type, distinct, random))
                .toList();
        return SampleTable.of(
                Schema.of(columns),
                rows,
                i -> Stream.concat(pools.stream().map(pool -> SampleValues.pick(pool, random)), Stream.of(i))
                        .toList());
    }

    private static List<List<Object>> sorted(SampleTable table, SortKey... keys) {
        return table.rows().stream()
                .sorted(PlainSql.order(table.schema(), keys))
                .toList();
    }

    private static List<List<Object>> keysOf(List<List<Object>> rows) {
        return rows.stream().map(row -> row.subList(0, 1)).toList();
    }

    @ParameterizedTest
    @MethodSource("dev.anabranch.support.SampleValues#types")
    void ordersEveryTypeInBothDirectionsWithNullsAtEitherEnd(Type type) {
        SampleTable table = table(List.of(type), 200, 600);
        Plan scan = table.scan();
        for (SortKey key : List.of(
                asc("k0"), desc("k0"), asc("k0").withNullsFirst(), desc("k0").withNullsFirst())) {
            List<List<Object>> expected = keysOf(sorted(table, key));
            assertSequence(scan.orderBy(key).select("k0"), expected);
            assertSequence(scan.orderBy(key).limit(40).select("k0"), expected.subList(0, 40));
        }
        assertRows(scan.orderBy(asc("k0")), table.rows());
    }

    @Test
    void breaksTiesByLaterKeys() {
        List<Type> types = new ArrayList<>(SampleValues.types());
        for (int round = 0; round < types.size(); round++) {
            Collections.rotate(types, 1);
            SampleTable table = table(List.of(types.get(0), types.get(3), types.get(7)), 2, 700);
            SortKey[] keys = table.schema().names().stream()
                    .map(name -> new SortKey(name, random.nextBoolean(), random.nextBoolean()))
                    .toArray(SortKey[]::new);
            List<List<Object>> expected = sorted(table, keys);
            Plan plan = table.scan().orderBy(keys);
            assertSequence(plan, expected);
            assertSequence(plan.offset(30).limit(50), expected.subList(30, 80));
        }
    }

    /** The sizes lie around those from which a lane divides its rows. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 400, 500, 70_000})
    void givesOneOrderByRangesAndByMergingLanes(int rows) {
        SampleTable table = table(List.of(Type.BIGINT), rows / 2, rows);
        List<List<Object>> expected = sorted(table, desc("k0"), asc("id"));
        SortKey[] keys = {desc("k0"), asc("id")};
        Plan merged = table.scan().sortEachLane(keys).exchange(Exchange.gather().merging(keys));

        for (Plan plan : List.of(table.scan().orderBy(keys), merged)) {
            for (QueryOptions options : List.of(lanes(1).withBatchRows(16), lanes(2))) {
                PlainSql.assertSameSequence(rows + " rows", checked.rows(plan, options), expected);
            }
        }
    }

    @Test
    void ordersTextWithNestedSharedPrefixesAndZeroBytes() {
        List<String> parts = List.of("", "\0", "a", "shared/", "общий префикс/");
        Object[] texts = IntStream.range(0, 3_000)
                .mapToObj(i -> "start/"
                        + random.ints(random.nextInt(6), 0, parts.size())
                                .mapToObj(parts::get)
                                .collect(Collectors.joining()))
                .toArray();
        SampleTable table = SampleTable.column("k0", Type.VARCHAR, texts);
        for (SortKey key : List.of(asc("k0"), desc("k0"))) {
            assertSequence(table.scan().orderBy(key), sorted(table, key));
        }
    }

    @Test
    void ordersLongTextThatDiffersOnlyAtItsEnd() {
        SampleTable table = SampleTable.column(
                "k0",
                Type.VARCHAR,
                random.ints(70).mapToObj(i -> "x".repeat(70_000) + i).toArray());
        List<List<Object>> expected = table.rows().stream()
                .sorted(Comparator.comparing(row -> (String) row.get(0)))
                .toList();
        Plan plan = table.scan().orderBy(asc("k0"));
        for (int lanes : new int[] {1, 3}) {
            PlainSql.assertSameSequence("all", checked.rows(plan, lanes(lanes)), expected);
            PlainSql.assertSameSequence("top", checked.rows(plan.limit(9), lanes(lanes)), expected.subList(0, 9));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 127, 128, 16_384, 16_385, 40_000, 40_001})
    void keepsTheFirstRowsEvenIfEachNewRowIsTheBest(int count) {
        Plan plan = NumberSource.scan(4, 10_000)
                .select(lit(39_999).minus(col("n")).as("k"))
                .orderBy(asc("k"))
                .limit(count);
        assertThat(plan.explain()).contains(count <= 16_384 ? "top-N" : "sort");
        for (int lanes : new int[] {1, 3}) {
            PlainSql.assertSameSequence(
                    lanes + " lanes",
                    checked.rows(plan, lanes(lanes).withBatchRows(100)),
                    NumberSource.rows(0, Math.min(count, 40_000)));
        }
    }

    @Test
    void aTopNNeedsMemoryForItsRowsAlone() {
        Plan plan = NumberSource.scan(4, 250_000).orderBy(desc("n")).limit(2);
        assertThat(checked.rows(plan, lanes(2).withMemoryLimit(1 << 20))).containsExactly(row(999_999L), row(999_998L));
    }

    @Test
    void sortMergeMinimumAndLessThanAllCompareTextByCodePoint() {
        String low = "\uFF21";
        String high = "\uD83D\uDE00";
        Plan texts = SampleTable.column("t", Type.VARCHAR, high, low, high, low).scan();

        assertSequence(texts.orderBy(asc("t")), List.of(row(low), row(low), row(high), row(high)));
        assertSequence(texts.orderBy(asc("t")).limit(1), List.of(row(low)));
        assertSequence(
                texts.mergeJoin(texts, on("t", "t")).orderBy(asc("t")).offset(3).limit(2),
                List.of(row(low), row(high)));
        assertRows(texts.aggregate(min("t"), max("t")), List.of(row(low, high)));
        assertRows(texts.filter(col("t").lt(high)), List.of(row(low), row(low)));
    }

    @Test
    void bothZerosTieAndSoDoAllNaNs() {
        double otherNaN = Double.longBitsToDouble(0xFFF8_0000_0000_0001L);
        List<Double> keys = List.of(otherNaN, 0.0, Double.NaN, -0.0, otherNaN, 0.0);
        Plan scan = SampleTable.of(
                        Schema.of(Column.notNull("k", Type.DOUBLE), Column.notNull("id", Type.INT)),
                        6,
                        i -> row(keys.get(i), i))
                .scan();
        assertSequence(
                scan.orderBy(asc("k"), asc("id")).select("id"),
                Stream.of(1, 3, 5, 0, 2, 4).map(id -> row(id)).toList());
    }
}
