package dev.anabranch.join;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.support.CheckedEngine.row;
import static dev.anabranch.type.SortKey.asc;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.JoinKeys;
import dev.anabranch.Plan;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.HostOperator;
import dev.anabranch.support.NumberSource;
import dev.anabranch.support.PlainSql;
import dev.anabranch.support.SampleTable;
import dev.anabranch.support.SampleValues;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What every method of inner join gives, checked against nested loops. */
abstract class InnerJoinContract extends EngineFixture {
    private final Random random = new Random(11);

    abstract Plan join(Plan left, Plan right, JoinKeys keys);

    /** A table of keys that are numbered from 0, a row number and a text, all named with a prefix. */
    private static SampleTable table(String prefix, List<Type> keys, int rows, IntFunction<List<Object>> key) {
        List<Column> columns = new ArrayList<>();
        keys.forEach(type -> columns.add(Column.nullable(prefix + columns.size(), type)));
        columns.add(Column.notNull(prefix + "id", Type.INT));
        columns.add(Column.nullable(prefix + "text", Type.VARCHAR));
        return SampleTable.of(Schema.of(columns), rows, i -> concat(key.apply(i), row(i, i % 5 == 0 ? null : "ü" + i)));
    }

    private static List<Object> concat(List<Object> left, List<Object> right) {
        return Stream.concat(left.stream(), right.stream()).toList();
    }

    private void check(List<Type> keys, int leftRows, int rightRows, IntFunction<List<Object>> key) {
        check(table("l", keys, leftRows, key), table("r", keys, rightRows, key));
    }

    private void check(SampleTable left, SampleTable right) {
        int keyCount = left.schema().size() - 2;
        JoinKeys keys = on("l0", "r0");
        for (int i = 1; i < keyCount; i++) {
            keys = keys.and("l" + i, "r" + i);
        }
        List<List<Object>> rightKeys = right.rows().stream()
                .map(r -> PlainSql.comparable(r.subList(0, keyCount)))
                .toList();
        List<List<Object>> expected = new ArrayList<>();
        for (List<Object> row : left.rows()) {
            List<Object> key = PlainSql.comparable(row.subList(0, keyCount));
            for (int i = 0; i < rightKeys.size(); i++) {
                if (key.equals(rightKeys.get(i)) && !key.contains(null)) {
                    expected.add(concat(row, right.rows().get(i)));
                }
            }
        }
        Plan joined = join(left.scan(), right.scan(), keys);
        assertRows(joined, expected);
        assertRows(joined.aggregate(count()), List.of(row((long) expected.size())));
    }

    @ParameterizedTest
    @MethodSource("dev.anabranch.support.SampleValues#types")
    void matchesKeysOfEveryType(Type type) {
        List<Object> pool = SampleValues.pool(type, 60, random);
        int rows = type.equals(Type.BOOLEAN) ? 40 : 200;
        check(List.of(type), rows, rows / 2, i -> row(SampleValues.pick(pool, random)));
    }

    @Test
    void matchesSeveralKeysOnlyIfAllAreEqualAndNoneIsNull() {
        List<Type> types = new ArrayList<>(SampleValues.types());
        for (int round = 0; round < 6; round++) {
            Collections.shuffle(types, random);
            List<Type> keys = types.subList(0, 2 + round % 2);
            List<List<Object>> pools = keys.stream()
                    .map(type -> SampleValues.pool(type, 1, random))
                    .toList();
            check(
                    keys,
                    300,
                    200,
                    i -> pools.stream()
                            .map(pool -> SampleValues.pick(pool, random))
                            .toList());
        }
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "0, 50", "50, 0", "1, 1"})
    void takesEmptyAndTinyInputs(int leftRows, int rightRows) {
        check(List.of(Type.INT), leftRows, rightRows, i -> row(i));
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 3, 1_000_003, Long.MAX_VALUE / 1_000})
    void matchesDenseAndSparseKeysWhetherUniqueOrNot(long step) {
        List<Type> keys = List.of(Type.BIGINT);
        SampleTable left = table("l", keys, 700, i -> row(random.nextInt(-500, 500) * step));
        check(left, table("r", keys, 400, i -> row((i - 200) * step)));
        check(left, table("r", keys, 400, i -> row(random.nextInt(-200, 200) * step)));
    }

    @ParameterizedTest
    @CsvSource({"3, 5000", "5000, 3", "90, 90"})
    void pairsEveryRowOfAHotKeyWithEveryOther(int leftRows, int rightRows) {
        check(List.of(Type.INT), leftRows, rightRows, i -> row(i % 10 == 1 ? i : 40));
    }

    @Test
    void neverMatchesNulls() {
        check(List.of(Type.VARCHAR), 100, 100, i -> row((Object) null));
    }

    @Test
    void carriesTextThatIsLongerThanAPage() {
        check(List.of(Type.VARCHAR), 6, 9, i -> row("€".repeat(30_000) + i % 2));
    }

    @Test
    void matchesBothZerosAndAllNaNs() {
        Object[] values = {0.0, -0.0, Double.NaN, Double.longBitsToDouble(0xFFF8_0000_0000_0001L)};
        Plan joined = join(
                SampleTable.column("a", Type.DOUBLE, values).scan(),
                SampleTable.column("b", Type.DOUBLE, values).scan(),
                on("a", "b"));
        assertRows(joined.groupBy("a").aggregate(count()), List.of(row(0.0, 4L), row(Double.NaN, 4L)));
    }

    @Test
    void matchesIntsWithBigintsAlsoThroughARepartition() {
        Plan ints = SampleTable.column(
                        "a",
                        Type.INT,
                        IntStream.rangeClosed(-1000, 1000).boxed().toArray())
                .scan();
        Plan longs = SampleTable.column(
                        "b",
                        Type.BIGINT,
                        LongStream.rangeClosed(-1000, 1000).boxed().toArray())
                .scan();
        List<List<Object>> expected = IntStream.rangeClosed(-1000, 1000)
                .mapToObj(i -> row(i, (long) i))
                .toList();

        assertRows(join(ints, longs, on("a", "b")), expected);
        assertRows(
                join(ints.exchange(Exchange.hash(5, "a")), longs.exchange(Exchange.hash(5, "b")), on("a", "b")),
                expected);
    }

    static Stream<Arguments> keysOfDifferentTypes() {
        LocalDate day = LocalDate.of(2024, 2, 29);
        BigDecimal huge = new BigDecimal("1e37");
        return Stream.of(
                Arguments.of(
                        Type.decimal(5, 1),
                        row(new BigDecimal("1.0"), 2),
                        Type.decimal(5, 2),
                        row(new BigDecimal("1.00"), new BigDecimal("2.01"))),
                Arguments.of(Type.INT, row(7, 8), Type.DOUBLE, row(7.0, 8.5)),
                Arguments.of(
                        Type.BIGINT,
                        row(-7L, 0L),
                        Type.decimal(38, 0),
                        row(new BigDecimal("-7"), new BigDecimal("18446744073709551616"))),
                Arguments.of(
                        Type.DATE,
                        row(day, day.plusDays(1)),
                        Type.TIMESTAMP,
                        row(day.atStartOfDay(), day.plusDays(1).atTime(0, 1))),
                // The common type cannot hold the second key on the left.
                Arguments.of(
                        Type.decimal(38, 0),
                        row(new BigDecimal("9999999999999999999999999999"), huge, huge.negate()),
                        Type.decimal(38, 10),
                        row(new BigDecimal("9999999999999999999999999999.0000000000"))),
                Arguments.of(
                        Type.BIGINT, row(0L, 1L, Long.MIN_VALUE), Type.decimal(38, 38), row(BigDecimal.valueOf(0, 38))),
                Arguments.of(
                        Type.DATE,
                        row(day, LocalDate.ofEpochDay(Integer.MAX_VALUE)),
                        Type.TIMESTAMP,
                        row(day.atStartOfDay())));
    }

    /** Only the first value of each side has a partner. */
    @ParameterizedTest
    @MethodSource("keysOfDifferentTypes")
    void matchesEqualValuesOfDifferentTypes(Type aType, List<Object> as, Type bType, List<Object> bs) {
        Plan a = SampleTable.column("key 1", aType, as.toArray()).scan();
        Plan b = SampleTable.column("b", bType, bs.toArray()).scan();
        assertRows(join(a, b, on("key 1", "b")), List.of(row(as.get(0), bs.get(0))));
        assertRows(join(b, a, on("b", "key 1")), List.of(row(bs.get(0), as.get(0))));
        assertRows(join(a, b.rename("b", "key 1"), on("key 1", "key 1")), List.of(row(as.get(0))));
    }

    @Test
    void comparesOneColumnWithTwo() {
        Plan pairs = NumberSource.scan(4, 25)
                .select(col("n").mod(10).as("a"), col("n").dividedBy(10).as("b"));
        Plan numbers = NumberSource.scan(2, 10);
        assertRows(join(numbers, pairs, on("n", "a").and("n", "b")).select("b"), NumberSource.rows(0, 10));
        assertRows(join(pairs, numbers, on("a", "n").and("b", "n")).select("n"), NumberSource.rows(0, 10));
    }

    @Test
    void joinsFilteredRowsAndTheOutputOfAnotherJoin() {
        Plan numbers = NumberSource.scan(6, 100);
        Plan even = join(
                numbers, numbers.filter(col("n").mod(2).eq(0)).withColumn("half", col("n").dividedBy(2)), on("n", "n"));
        Plan plan = join(numbers.filter(col("n").mod(3).eq(0)).rename("n", "m"), even, on("m", "n"));
        assertSequence(
                plan.select("n", "half").orderBy(asc("n")),
                LongStream.range(0, 100).mapToObj(i -> row(6 * i, 3 * i)).toList());
    }

    @Test
    void emitsNoBatchLargerThanAsked() {
        Plan zeros = NumberSource.scan(1, 200).select(col("n").times(0).as("k"));
        AtomicInteger largest = new AtomicInteger();
        Plan plan = join(zeros, zeros, on("k", "k"))
                .apply(HostOperator.observing(batch -> largest.accumulateAndGet(batch.rowCount(), Math::max)));
        assertThat(checked.rows(plan.aggregate(count()), lanes(1).withBatchRows(50)))
                .containsExactly(row(40_000L));
        assertThat(largest).hasValueBetween(1, 50);
    }
}
