package dev.anabranch.window;

import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.lit;
import static dev.anabranch.function.Aggregates.avg;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.max;
import static dev.anabranch.function.Aggregates.min;
import static dev.anabranch.function.Aggregates.sum;
import static dev.anabranch.function.WindowFrame.currentRow;
import static dev.anabranch.function.WindowFrame.following;
import static dev.anabranch.function.WindowFrame.preceding;
import static dev.anabranch.function.WindowFrame.range;
import static dev.anabranch.function.WindowFrame.rows;
import static dev.anabranch.function.WindowFrame.unboundedFollowing;
import static dev.anabranch.function.WindowFrame.unboundedPreceding;
import static dev.anabranch.function.WindowFunctions.cumeDist;
import static dev.anabranch.function.WindowFunctions.denseRank;
import static dev.anabranch.function.WindowFunctions.firstValue;
import static dev.anabranch.function.WindowFunctions.lag;
import static dev.anabranch.function.WindowFunctions.lastValue;
import static dev.anabranch.function.WindowFunctions.lead;
import static dev.anabranch.function.WindowFunctions.ntile;
import static dev.anabranch.function.WindowFunctions.percentRank;
import static dev.anabranch.function.WindowFunctions.rank;
import static dev.anabranch.function.WindowFunctions.rowNumber;
import static dev.anabranch.function.WindowFunctions.windowed;
import static dev.anabranch.support.CheckedEngine.row;
import static dev.anabranch.type.SortKey.asc;
import static dev.anabranch.type.SortKey.desc;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Plan;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.expression.Expression;
import dev.anabranch.function.Aggregate;
import dev.anabranch.function.Window;
import dev.anabranch.function.WindowFrame;
import dev.anabranch.function.WindowFunction;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.GeneratedSource;
import dev.anabranch.support.NumberSource;
import dev.anabranch.support.PlainSql;
import dev.anabranch.support.SampleTable;
import dev.anabranch.support.SampleValues;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class WindowTest extends EngineFixture {
    private static final List<WindowFrame.Bound> STARTS =
            List.of(unboundedPreceding(), preceding(Long.MAX_VALUE), preceding(3), currentRow(), following(2));
    private static final List<WindowFrame.Bound> ENDS =
            List.of(preceding(2), currentRow(), following(1), following(Long.MAX_VALUE), unboundedFollowing());

    private final Random random = new Random(4);

    private SampleTable table(Type keyType, List<Object> keys, Type valueType, int rowCount) {
        List<Object> partitions =
                Arrays.asList("hot partition", "hot partition", "hot partition", "hot partitions", null);
        List<Object> values = SampleValues.pool(valueType, 30, random);
        return SampleTable.of(
                Schema.of(
                        Column.nullable("p", Type.VARCHAR),
                        Column.nullable("k", keyType),
                        Column.notNull("id", Type.INT),
                        Column.nullable("v", valueType)),
                rowCount,
                i -> row(
                        i == 0 ? "alone" : SampleValues.pick(partitions, random),
                        SampleValues.pick(keys, random),
                        i,
                        SampleValues.pick(values, random)));
    }

    private SampleTable table(Type keyType, Type valueType, int rowCount) {
        return table(keyType, SampleValues.pool(keyType, 12, random), valueType, rowCount);
    }

    private void assertWindow(SampleTable table, List<WindowFunction> functions, SortKey... keys) {
        Comparator<List<Object>> order =
                PlainSql.order(table.schema(), keys.length == 0 ? new SortKey[] {asc("p")} : keys);
        List<List<Object>> expected = new ArrayList<>();
        for (List<List<Object>> partition : table.rows().stream()
                .sorted(order)
                .collect(Collectors.groupingBy(row -> Optional.ofNullable(row.get(0))))
                .values()) {
            PlainWindows plain = new PlainWindows(partition, order, keys.length == 0 ? asc("k") : keys[0]);
            for (int i = 0; i < partition.size(); i++) {
                List<Object> row = new ArrayList<>(partition.get(i));
                for (WindowFunction function : functions) {
                    row.add(plain.compute(function, i));
                }
                expected.add(row);
            }
        }
        WindowFunction[] named = new WindowFunction[functions.size()];
        Arrays.setAll(named, i -> functions.get(i).as("f" + i));
        assertRows(table.scan().window(Window.partitionBy("p").orderBy(keys), named), expected);
    }

    private static List<WindowFunction> inEveryFrame(WindowFrame.Unit unit, WindowFunction... functions) {
        return STARTS.stream()
                .flatMap(start -> ENDS.stream().map(end -> new WindowFrame(unit, start, end)))
                .flatMap(frame -> Stream.of(functions).map(function -> function.within(frame)))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("dev.anabranch.support.SampleValues#types")
    void ranksPeersOfEveryTypeAlike(Type type) {
        assertWindow(
                table(type, Type.INT, 200),
                List.of(rank(), denseRank(), percentRank(), cumeDist(), windowed(sum("v"))),
                new SortKey("k", random.nextBoolean(), random.nextBoolean()));
    }

    @ParameterizedTest
    @MethodSource("dev.anabranch.support.SampleValues#types")
    void picksValuesOfEveryTypeFromOtherRows(Type type) {
        WindowFrame near = rows(preceding(4), preceding(1));
        assertWindow(
                table(Type.INT, type, 130),
                List.of(
                        lag("v"),
                        lead("v"),
                        lag(col("v"), 0),
                        lag(col("v"), 40, col("v")),
                        lead(col("v"), Long.MAX_VALUE, col("v")),
                        firstValue("v").within(near),
                        lastValue("v").within(near),
                        windowed(min("v")).within(near),
                        windowed(max("v"))),
                desc("k"),
                asc("id"));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 64, 100})
    void numbersTilesAndAggregatesOverFramesOfRows(int rowCount) {
        List<WindowFunction> functions =
                new ArrayList<>(List.of(rowNumber(), ntile(1), ntile(7), ntile(Long.MAX_VALUE), windowed(avg("v"))));
        functions.addAll(inEveryFrame(
                WindowFrame.Unit.ROWS,
                windowed(count()),
                windowed(count("v")),
                windowed(sum("v")),
                windowed(max("v"))));
        assertWindow(table(Type.INT, Type.INT, rowCount), functions, asc("k"), asc("id"));
    }

    @Test
    void measuresRangesInTheKeysValuesEvenAtTheirExtremes() {
        Map<Type, IntFunction<Object>> small = new LinkedHashMap<>();
        small.put(Type.BIGINT, i -> (long) i);
        small.put(Type.DOUBLE, i -> i / 2.0);
        small.put(SampleValues.WIDE_DECIMAL, i -> BigDecimal.valueOf(i * 5_000L, 4));
        small.put(Type.DATE, LocalDate::ofEpochDay);
        List<WindowFunction> functions = inEveryFrame(WindowFrame.Unit.RANGE, windowed(sum("v")));
        small.forEach((type, value) -> {
            List<Object> keys = new ArrayList<>(SampleValues.pool(type, 8, random));
            IntStream.range(-6, 6).mapToObj(value).forEach(keys::add);
            SampleTable table = table(type, keys, Type.INT, 90);
            assertWindow(table, functions, asc("k"));
            assertWindow(table, functions, desc("k").withNullsFirst());
        });
    }

    @Test
    void withoutAnOrderAllRowsArePeers() {
        assertWindow(table(Type.INT, Type.INT, 150), List.of(rank(), windowed(count()), windowed(sum("v"))));
        Plan numbered =
                NumberSource.scan(3, 100).window(Window.allRows(), rowNumber().as("place"));
        assertRows(numbered.select("place"), NumberSource.rows(1, 301));
    }

    @ParameterizedTest
    @MethodSource("dev.anabranch.support.SampleValues#types")
    void aggregatesWholePartitionsWithoutSorting(Type type) {
        SampleTable table = table(type, type, 150);
        WindowFrame whole = rows(unboundedPreceding(), unboundedFollowing());
        List<WindowFunction> functions = List.of(windowed(count()), windowed(count("v")), windowed(max("v")));
        assertWindow(table, functions);
        assertWindow(table, functions.stream().map(each -> each.within(whole)).toList(), asc("k"));
        Plan plan = table.scan().window(Window.partitionBy("k", "k"), windowed(min("v")));
        assertThat(plan.explain()).contains("aggregate by k").doesNotContain("window");
        assertThat(checked.rows(plan)).hasSize(150);
    }

    @Test
    void aTotalOfAllRowsReadsItsSourceOnce() {
        GeneratedSource source = NumberSource.of(3, 100);
        Plan plan =
                Plan.scan(source).window(Window.allRows(), windowed(sum("n")).as("total"));
        assertThat(checked.rows(plan.select("total"), lanes(3))).hasSize(300).containsOnly(row(44_850L));
        assertThat(source.rowsRead()).isEqualTo(300);
        assertRows(plan.select("n"), NumberSource.rows(0, 300));
        assertRows(NumberSource.scan(1, 0).window(Window.allRows(), windowed(count())), List.of());
    }

    @Test
    void foldsWideFramesOfOnePartitionOnManyLanes() {
        WindowFrame wide = rows(preceding(40_000), currentRow());
        Plan plan = NumberSource.scan(4, 17_000)
                .window(
                        Window.allRows().orderBy(asc("n")),
                        windowed(sum("n")).within(wide),
                        windowed(min("n")).within(wide),
                        windowed(count()).within(range(currentRow(), following(30_000))));
        List<List<Object>> expected = LongStream.range(0, 68_000)
                .mapToObj(n -> {
                    long first = Math.max(0, n - 40_000);
                    return row(n, (first + n) * (n - first + 1) / 2, first, Math.min(30_001, 68_000 - n));
                })
                .toList();
        PlainSql.assertSameSequence("wide", checked.rows(plan.orderBy(asc("n")), lanes(5)), expected);
    }

    @Test
    void sumsAndAveragesHaveTheAggregatesTypesAndValues() {
        for (Type type : List.of(Type.INT, Type.DOUBLE, SampleValues.NARROW_DECIMAL, SampleValues.WIDE_DECIMAL)) {
            Expression value = col("n").minus(400).times(1_000_000).cast(type);
            Aggregate[] both = {sum(value).as("s"), avg(value).as("a")};
            Plan whole = NumberSource.scan(3, 100).aggregate(both);
            Plan plan = NumberSource.scan(3, 100)
                    .window(Window.allRows(), windowed(both[0]), windowed(both[1]))
                    .select("s", "a");
            assertThat(plan.schema()).isEqualTo(whole.schema());
            assertRows(
                    plan, Collections.nCopies(300, checked.rows(whole, lanes(1)).get(0)));
        }
    }

    @Test
    void anExactSumOverflowsOnlyIfAFramesTotalDoes() {
        long most = Long.MAX_VALUE;
        Plan values = SampleTable.column("v", Type.BIGINT, most, most, -most).scan();
        assertRows(
                values.window(Window.allRows(), windowed(sum("v")).as("s")).select("s"),
                Collections.nCopies(3, row(most)));
        Plan running = values.window(Window.allRows().orderBy(desc("v")), windowed(sum("v")));
        assertFails(ErrorCategory.OVERFLOW, () -> checked.rows(running, lanes(2)));
    }

    @Test
    void picksLongTextAndDefaultsOfAnotherType() {
        String[] texts =
                IntStream.range(0, 9).mapToObj(i -> i + "x".repeat(100_000)).toArray(String[]::new);
        Plan plan = SampleTable.column("t", Type.VARCHAR, (Object[]) texts)
                .scan()
                .window(Window.allRows().orderBy(asc("t")), lead(col("t"), 1, col("t")), lag(lit(1), 2, lit(0.5)));
        assertRows(
                plan,
                IntStream.range(0, 9)
                        .mapToObj(i -> row(texts[i], texts[Math.min(8, i + 1)], i < 2 ? 0.5 : 1.0))
                        .toList());
    }

    @Test
    void refusesWhatItCannotCompute() {
        Plan scan = table(Type.INT, Type.VARCHAR, 1).scan();
        Window byKey = Window.allRows().orderBy(asc("k"));
        WindowFunction near = windowed(count()).within(range(preceding(1), currentRow()));
        WindowFrame.Bound half = preceding(new BigDecimal("0.5"));
        assertRefused("takes a number", () -> scan.window(byKey, windowed(sum("v"))));
        assertRefused("exactly one order key", () -> scan.window(Window.allRows(), near));
        assertRefused("not VARCHAR", () -> scan.window(byKey.orderBy(asc("v")), near));
        assertRefused("too fine", () -> scan.window(byKey, near.within(range(half, currentRow()))));
        assertRefused("whole rows", () -> scan.window(byKey, near.within(rows(half, currentRow()))));
        assertRefused("a default of", () -> scan.window(byKey, lag(col("v"), 1, col("k"))));
        assertRefused("no column", () -> scan.window(Window.partitionBy("q"), rank()));
        assertRefused("without DISTINCT", () -> windowed(count("v").distinct()));
        assertRefused("no frame", () -> rank().within(near.frame()));
        assertRefused("at least 1", () -> ntile(0));
        assertRefused("negative", () -> preceding(-1));
        assertRefused("cannot run from", () -> rows(unboundedFollowing(), currentRow()));
    }

    private static void assertRefused(String cause, Supplier<?> action) {
        assertFails(ErrorCategory.INVALID_PLAN, action::get).hasMessageContaining(cause);
    }
}
