package dev.anabranch.aggregate;

import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.lit;
import static dev.anabranch.function.Aggregates.anyValue;
import static dev.anabranch.function.Aggregates.avg;
import static dev.anabranch.function.Aggregates.boolAnd;
import static dev.anabranch.function.Aggregates.boolOr;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.max;
import static dev.anabranch.function.Aggregates.sum;
import static dev.anabranch.function.Aggregates.varPop;
import static dev.anabranch.support.CheckedEngine.row;
import static dev.anabranch.type.SortKey.asc;
import static dev.anabranch.type.SortKey.desc;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Plan;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.expression.Expression;
import dev.anabranch.function.Aggregate;
import dev.anabranch.support.CheckedEngine;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.NumberSource;
import dev.anabranch.support.PlainSql;
import dev.anabranch.support.SampleTable;
import dev.anabranch.support.SampleValues;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** DISTINCT, FILTER, grouping sets, and keys that arrive in runs. */
class AggregateFormsTest extends EngineFixture {
    private static final Aggregate[] PLAIN = {
        count(), count().filter(col("flag")), sum("n"), max("value"), boolAnd("flag"), boolOr("flag")
    };
    private static final Aggregate[] DISTINCT = {
        count("value").distinct(),
        sum("n").distinct(),
        sum("n").filter(col("flag")).distinct()
    };
    private static final Aggregate[] MIXED =
            Stream.of(PLAIN, DISTINCT).flatMap(Stream::of).toArray(Aggregate[]::new);

    private final Random random = new Random(5);

    private SampleTable sample(Type type, int rows) {
        List<Object> pool = SampleValues.pool(type, 3, random);
        Schema schema = Schema.of(
                Column.nullable("a", type),
                Column.notNull("b", Type.INT),
                Column.nullable("value", type),
                Column.nullable("n", Type.INT),
                Column.nullable("flag", Type.BOOLEAN));
        return SampleTable.of(
                schema,
                rows,
                i -> row(
                        SampleValues.pick(pool, random),
                        random.nextInt(3),
                        SampleValues.pick(pool, random),
                        random.nextInt(4) == 0 ? null : Integer.MAX_VALUE - random.nextInt(4),
                        random.nextInt(4) == 0 ? null : random.nextBoolean()));
    }

    private static List<Object> values(List<List<Object>> rows, int column) {
        return rows.stream()
                .map(row -> row.get(column))
                .filter(Objects::nonNull)
                .toList();
    }

    private static Long total(Stream<Object> numbers) {
        return numbers.map(each -> (long) (Integer) each).reduce(Long::sum).orElse(null);
    }

    /** The results of {@link #MIXED}. */
    private static List<Object> results(List<List<Object>> rows) {
        List<List<Object>> flagged =
                rows.stream().filter(row -> Objects.equals(row.get(4), true)).toList();
        List<Object> flags = values(rows, 4);
        return row(
                (long) rows.size(),
                (long) flagged.size(),
                total(values(rows, 3).stream()),
                values(rows, 2).stream().max(PlainSql::compare).orElse(null),
                flags.isEmpty() ? null : !flags.contains(false),
                flags.isEmpty() ? null : flags.contains(true),
                PlainSql.comparable(values(rows, 2)).stream().distinct().count(),
                total(values(rows, 3).stream().distinct()),
                total(values(flagged, 3).stream().distinct()));
    }

    /** For each grouping id over a and b, rows of a, b, that id and the results. */
    private static List<List<Object>> expected(SampleTable table, long... ids) {
        List<List<Object>> expected = new ArrayList<>();
        for (long id : ids) {
            Map<List<Object>, List<List<Object>>> groups = new HashMap<>();
            if (id == 3) {
                groups.put(row(null, null, id), new ArrayList<>());
            }
            for (List<Object> row : table.rows()) {
                List<Object> key = row((id & 2) == 0 ? row.get(0) : null, (id & 1) == 0 ? row.get(1) : null, id);
                groups.computeIfAbsent(PlainSql.comparable(key), _ -> new ArrayList<>())
                        .add(row);
            }
            groups.forEach((key, rows) -> expected.add(
                    Stream.concat(key.stream(), results(rows).stream()).toList()));
        }
        return expected;
    }

    private static List<List<Object>> pick(List<List<Object>> rows, int... columns) {
        return rows.stream()
                .map(row -> IntStream.of(columns).mapToObj(row::get).toList())
                .toList();
    }

    @ParameterizedTest
    @MethodSource("dev.anabranch.support.SampleValues#types")
    void mixesDistinctAndFilteredAggregatesOverEveryType(Type type) {
        SampleTable table = sample(type, 120);
        assertRows(table.scan().cube("a", "b").withGroupingId("id").aggregate(MIXED), expected(table, 0, 1, 2, 3));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 150})
    void distinctAggregatesWorkAloneTogetherAndPruned(int rows) {
        SampleTable table = sample(Type.VARCHAR, rows);
        Plan scan = table.scan();
        assertRows(
                scan.aggregate(MIXED),
                pick(expected(table, 3), IntStream.range(3, 12).toArray()));
        assertRows(scan.aggregate(DISTINCT[0]), pick(expected(table, 3), 9));
        assertRows(scan.groupBy("a").aggregate(DISTINCT), pick(expected(table, 1), 0, 9, 10, 11));
        assertRows(scan.groupBy("a").aggregate(MIXED).select("count(*)"), pick(expected(table, 1), 3));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 150})
    void everyGroupingSetGivesItsRowsEvenIfRepeatedOrEmpty(int rows) {
        SampleTable table = sample(Type.DOUBLE, rows);
        Plan scan = table.scan();
        assertRows(scan.rollup("a", "b").withGroupingId("id").aggregate(MIXED), expected(table, 0, 1, 3));
        assertRows(
                scan.groupingSets(List.of(List.of("a"), List.of(), List.of("b"), List.of(), List.of("a")))
                        .aggregate(PLAIN),
                pick(expected(table, 1, 3, 2, 3, 1), 0, 1, 3, 4, 5, 6, 7, 8));
        assertRows(
                scan.rollup("b").aggregate(sum("b")).filter(col("b").isNull()),
                List.of(row(null, total(values(table.rows(), 1).stream()))));
    }

    /** A variance cannot be put together from parts, so with it every set is worked out from the rows. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 150})
    void coarseSetsWorkedOutFromTheFinestAreThoseOfTheRows(int rows) {
        Plan scan = sample(Type.VARCHAR, rows).scan();
        Aggregate[] parts = {
            count(),
            count("n"),
            sum("n"),
            max("value"),
            boolOr("flag"),
            avg("n"),
            avg(col("n").cast(Type.DOUBLE)),
            avg(col("n").cast(Type.decimal(14, 2))),
            avg(col("b").cast(Type.BIGINT).times(1L << 61))
        };
        Plan fromFinest = scan.cube("a", "b").withGroupingId("id").aggregate(parts);
        Plan fromRows = scan.cube("a", "b")
                .withGroupingId("id")
                .aggregate(
                        Stream.concat(Stream.of(parts), Stream.of(varPop("b"))).toArray(Aggregate[]::new))
                .select(fromFinest.schema().names().toArray(String[]::new));

        assertThat(fromFinest.explain()).contains("part 1");
        assertThat(fromRows.explain()).doesNotContain("part 1");
        assertThat(fromFinest.schema()).isEqualTo(fromRows.schema());
        assertRows(fromFinest, checked.rows(fromRows));
    }

    @Test
    void aRejectedRowRaisesNoError() {
        Aggregate quotients = sum(lit(12L).dividedBy(col("n")));
        Plan numbers = NumberSource.scan(2, 7);
        Expression safe = col("n").ne(0);
        assertRows(
                numbers.aggregate(quotients.filter(safe), quotients.distinct().filter(safe)), List.of(row(35L, 28L)));
        assertFails(ErrorCategory.DIVISION_BY_ZERO, () -> checked.rows(numbers.aggregate(quotients.distinct())));
    }

    @Test
    void anyValueIsNullOnlyWithoutValues() {
        Plan names = SampleTable.column("name", Type.VARCHAR, null, "é", null).scan();
        assertRows(names.aggregate(anyValue("name"), anyValue("name").filter(lit(false))), List.of(row("é", null)));
    }

    @ParameterizedTest
    @MethodSource("dev.anabranch.support.SampleValues#types")
    void sortedGroupsAreStreamedInTheirOrder(Type type) {
        SampleTable table = sample(type, 200);
        Plan plan = table.scan()
                .sortEachLane(desc("b"), asc("a"))
                .exchange(Exchange.gather().merging(desc("b"), asc("a")))
                .groupBy("a", "b")
                .aggregate(PLAIN);
        assertThat(plan.explain()).contains("stream aggregate");
        List<List<Object>> expected = new ArrayList<>(pick(expected(table, 0), 0, 1, 3, 4, 5, 6, 7, 8));
        assertRows(plan, expected);
        Comparator<List<Object>> order = PlainSql.order(plan.schema(), desc("b"), asc("a"));
        assertThat(checked.rows(plan, lanes(3).withBatchRows(2))).isSortedAccordingTo(order);
    }

    @Test
    void streamingNeedsGroupsThatAreBothSortedAndTogether() {
        SampleTable table = sample(Type.BIGINT, 300);
        Plan apart = table.scan().sortEachLane(asc("a")).groupBy("a").aggregate(count());
        Plan unsorted = table.scan()
                .orderBy(asc("b"), asc("a"))
                .exchange(Exchange.gather())
                .groupBy("a")
                .aggregate(count());
        Plan hashed = table.scan()
                .exchange(Exchange.hash(3, "a"))
                .sortEachLane(asc("a"))
                .groupBy("a")
                .aggregate(count());
        assertThat(apart.explain() + unsorted.explain()).doesNotContain("stream aggregate");
        assertThat(hashed.explain()).contains("stream aggregate");
        for (Plan plan : List.of(apart, unsorted, hashed)) {
            assertRows(plan, pick(expected(table, 1), 0, 3));
        }
        assertRows(
                sample(Type.INT, 0)
                        .scan()
                        .orderBy(asc("a"))
                        .exchange(Exchange.gather())
                        .groupBy("a")
                        .aggregate(count()),
                List.of());
    }

    @Test
    void runsOfOneKeyMeetAcrossBatchesLanesAndSpills() {
        // Each of 50,000 keys comes in two runs of three rows.
        Plan plan = NumberSource.scan(7, 42_858)
                .filter(col("n").lt(300_000))
                .withColumn("k", col("n").dividedBy(3).mod(50_000))
                .groupBy("k")
                .aggregate(sum("n").as("total"))
                .filter(col("total").eq(col("k").times(18).plus(450_006)))
                .aggregate(count());
        CheckedEngine.Result result = checked.run(plan, lanes(2).withMemoryLimit(256 << 10));
        assertThat(result.profile().nodes()).anyMatch(node -> node.spilledPages() > 0);
        assertThat(result.rows()).containsExactly(row(50_000L));
    }

    @Test
    void faultyAggregatesAreRefusedAtOnce() {
        Plan scan = sample(Type.VARCHAR, 0).scan();
        assertFails(ErrorCategory.INVALID_PLAN, () -> count().distinct()).hasMessageContaining("needs an argument");
        assertFails(ErrorCategory.INVALID_PLAN, () -> scan.aggregate(sum("a").distinct()))
                .hasMessageContaining("sum(DISTINCT a) takes a number");
        assertFails(ErrorCategory.INVALID_PLAN, () -> scan.aggregate(boolOr("n")))
                .hasMessageContaining("BOOLEAN");
        assertFails(ErrorCategory.INVALID_PLAN, () -> scan.aggregate(count().filter(col("n"))))
                .hasMessageContaining("BOOLEAN");
        assertFails(ErrorCategory.INVALID_PLAN, () -> scan.groupingSets(List.of()));
        assertFails(ErrorCategory.INVALID_PLAN, () -> scan.rollup("missing")).hasMessageContaining("missing");
        assertFails(
                ErrorCategory.LIMIT_EXCEEDED,
                () -> scan.cube(Collections.nCopies(13, "a").toArray(String[]::new)));
    }
}
