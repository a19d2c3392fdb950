package dev.anabranch.join;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.JoinKeys.onNullSafe;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.param;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.sum;
import static dev.anabranch.support.CheckedEngine.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.JoinKeys;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.QueryOptions;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.profile.NodeProfile;
import dev.anabranch.support.CheckedEngine;
import dev.anabranch.support.GeneratedSource;
import dev.anabranch.support.HostOperator;
import dev.anabranch.table.MemoryTable;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Row;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The answers of joins that could change with the number of lanes. Random joins are compared with DuckDB elsewhere. */
class JoinLanesTest {
    private final CheckedEngine engine = CheckedEngine.withWorkers(2);

    @AfterEach
    void nothingLeaked() {
        engine.close();
    }

    /** A table with a split for each value. */
    private static Plan column(String name, Type type, Object... values) {
        MemoryTable.Builder builder = MemoryTable.builder(name, Schema.of(Column.nullable(name, type)))
                .splitRows(1);
        Arrays.stream(values).forEach(value -> builder.addRow(new Object[] {value}));
        return Plan.scan(builder.build());
    }

    private static Plan ints(String name, Object... values) {
        return column(name, Type.INT, values);
    }

    private static Plan range(String name, int splits, long rowsPerSplit) {
        return Plan.scan(new GeneratedSource(
                Schema.of(Column.notNull(name, Type.BIGINT)),
                splits,
                rowsPerSplit,
                (index, row) -> row.setLong(0, index)));
    }

    private void assertRows(Plan plan, List<List<Object>> expected) {
        for (int lanes : new int[] {1, 4}) {
            assertThat(engine.rows(
                            plan, QueryOptions.defaults().withForcedLanes(lanes).withChannelDepth(1)))
                    .containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    static Stream<JoinKeys> everyMethod() {
        return Stream.of(on("a", "b"), on("a", "b").byMerge(), on("a", "b").partitioned(), on(col("a").eq(col("b"))));
    }

    @ParameterizedTest
    @MethodSource("everyMethod")
    void aRowThatMatchesInOneLaneIsNeverPaddedAndAnyOtherIsPaddedOnce(JoinKeys keys) {
        Plan left = ints("a", 1, 7, 8, 9, null);
        Plan right = ints("b", 1, 2, null);

        assertRows(left.rightJoin(right, keys), List.of(row(1, 1), row(null, 2), row(null, null)));
        assertRows(
                left.leftJoin(right, keys),
                List.of(row(1, 1), row(7, null), row(8, null), row(9, null), row(null, null)));
        assertRows(left.fullJoin(right, keys).aggregate(count(), count("a"), count("b")), List.of(row(7L, 4L, 2L)));
        assertRows(left.semiJoin(right, keys), List.of(row(1)));
        assertRows(left.antiJoin(right, keys).aggregate(count()), List.of(row(4L)));
        assertRows(left.rightSemiJoin(right, keys), List.of(row(1)));
        assertRows(left.rightAntiJoin(right, keys), List.of(row(2), row((Object) null)));
    }

    @ParameterizedTest
    @MethodSource("everyMethod")
    void eachRightRowIsPaddedOnceIfTheConditionNeverHoldsOrThereIsNoLeftRow(JoinKeys keys) {
        Plan right = ints("b", 1, 2, 3, 4, 5);
        List<List<Object>> padded =
                IntStream.rangeClosed(1, 5).mapToObj(b -> row(null, b)).toList();

        assertRows(ints("a", 1, 2, 3, 4).rightJoin(right, keys.where(col("a").gt(col("b")))), padded);
        assertRows(ints("a").fullJoin(right, keys), padded);
    }

    @Test
    void lanesShareTheUnmatchedRowsOfALargeRightInputBelowAGatherThatReadsThemInTurn() {
        Plan plan = range("a", 8, 10_000)
                .exchange(Exchange.hash(3, "a"))
                .rightAntiJoin(range("b", 8, 50_000), on("a", "b"))
                .exchange(Exchange.gather().laneByLane())
                .aggregate(count(), sum("b"));

        assertRows(plan, List.of(row(320_000L, 76_799_840_000L)));
    }

    @Test
    void notInAListThatHoldsNullGivesNoRowAndNotInAnEmptyListGivesAll() {
        Plan left = ints("a", 1, 2, null);

        assertRows(left.notIn(ints("b", 5, 6, null, 7), on("a", "b")), List.of());
        assertRows(left.notIn(ints("a"), on("a", "a")), List.of(row(1), row(2), row((Object) null)));
        assertRows(left.notIn(ints("a", 1), on("a", "a")), List.of(row(2)));
        assertRows(
                left.markJoin(ints("b", 1, null), on("a", "b"), "in"),
                List.of(row(1, true), row(2, null), row(null, null)));
        assertRows(
                left.existsJoin(ints("b", 1, null), on("a", "b"), "any"),
                List.of(row(1, true), row(2, false), row(null, false)));
    }

    @ParameterizedTest
    @MethodSource("everyMethod")
    void everyMethodFindsBothZerosEqualAndAllNaNs(JoinKeys keys) {
        Object[] values = {0.0, -0.0, Double.NaN, Double.longBitsToDouble(0xFFF8_0000_0000_0001L)};

        assertRows(
                column("a", Type.DOUBLE, values)
                        .join(column("b", Type.DOUBLE, values), keys)
                        .aggregate(count()),
                List.of(row(8L)));
    }

    @Test
    void nullSafeKeysOfDifferentTypesMatch() {
        Plan right = column("a", Type.decimal(5, 2), new BigDecimal("1.00"), new BigDecimal("2.50"), null)
                .withColumn("b", col("a"));

        assertRows(
                ints("a", 1, 2, null).join(right, onNullSafe("a", "a")),
                List.of(row(1, new BigDecimal("1.00")), row(null, null)));
    }

    @Test
    void aNestedLoopJoinHoldsOnlyItsRightInputAndKeepsBatchesSmall() {
        Plan pairs = range("a", 4, 5_000).fullJoin(range("b", 4, 5_000), on(col("a").ne(col("b"))));
        AtomicInteger largestBatch = new AtomicInteger();
        Plan watched = pairs.apply(
                HostOperator.observing(batch -> largestBatch.accumulateAndGet(batch.rowCount(), Math::max)));

        CheckedEngine.Result result =
                engine.run(watched.aggregate(count()), QueryOptions.defaults().withBatchRows(2_000));

        assertThat(result.rows()).containsExactly(row(20_000L * 19_999));
        assertThat(largestBatch).hasValueBetween(1, 2_000);
        assertThat(result.profile().peakMemoryBytes()).isLessThan(2 << 20);
    }

    @Test
    void aScalarSubQueryGivesItsRowOrNullOrAnError() {
        Plan left = ints("a", 1, 2);

        assertRows(left.withScalar(ints("b", 9)), List.of(row(1, 9), row(2, 9)));
        assertRows(left.withScalar(ints("b")), List.of(row(1, null), row(2, null)));
        assertRows(left.crossJoin(ints("b", 8, 9)).aggregate(count()), List.of(row(4L)));
        assertThatThrownBy(() -> engine.rows(left.withScalar(ints("b", 8, 9))))
                .isInstanceOfSatisfying(
                        QueryException.class, e -> assertThat(e.category()).isEqualTo(ErrorCategory.TOO_MANY_ROWS));
    }

    @Test
    void theRightsColumnsKeepTheirOrderWhereverItsKeyIs() {
        Plan right = ints("x", 1).withColumn("b", col("x").plus(1));

        assertRows(ints("a", 2).join(right, on("a", "b")), List.of(row(2, 1, 2)));
        assertRows(ints("a", 2).rightSemiJoin(right, on("a", "b")), List.of(row(1, 2)));
    }

    @Test
    void aConditionMayHaveParameters() {
        Plan plan = ints("a", 1, 2)
                .join(ints("b", 2, 4), on(col("a").plus(param("gap", Type.INT)).eq(col("b"))));

        try (Query query = engine.engine().start(plan, Map.of("gap", 3))) {
            assertThat(query.toList()).extracting(Row::values).containsExactly(row(1, 4));
        }
    }

    @Test
    void namesThatWouldBeAmbiguousAreRefused() {
        Plan left = ints("a", 1).withColumn("x", col("a"));
        Plan right = ints("b", 1).withColumn("x", col("b"));

        assertThatThrownBy(() -> left.semiJoin(right, on("a", "b").where(col("x").gt(0))))
                .hasMessageContaining("both inputs");
        assertThatThrownBy(() -> left.semiJoin(right, on("a", "b").where(col("y").gt(0))))
                .hasMessageContaining("[a, x] and [b, x]");
        assertThatThrownBy(() -> left.notIn(right, on("a", "b").byMerge())).hasMessageContaining("leave out byMerge()");
    }

    @Test
    void aKeyOfOneNameIsTheRightsInARightJoinAndEithersInAFullJoin() {
        Plan left = ints("k", 1, 2, null).withColumn("l", col("k"));
        Plan right = column("k", Type.BIGINT, 2L, 3L, null).withColumn("r", col("k"));
        for (JoinKeys keys :
                List.of(on("k", "k"), on("k", "k").byMerge(), on("k", "k").partitioned())) {
            assertRows(left.rightJoin(right, keys), List.of(row(2L, 2, 2L), row(3L, null, 3L), row(null, null, null)));
            assertRows(
                    left.fullJoin(right, keys).filter(col("k").gt(0)),
                    List.of(row(1L, 1, null), row(2L, 2, 2L), row(3L, null, 3L)));
            assertRows(
                    left.fullJoin(left.rename("l", "r").filter(col("k").gt(1)), keys.where(col("k").gt(5)))
                            .select("k"),
                    List.of(row(1), row(2), row(2), row((Object) null)));
        }
    }

    @Test
    void oneOuterRowLeavesTheInnerInputOfEveryNestedLoopOnAllLanes() {
        Plan outer = ints("a", 7);
        JoinKeys less = on(col("a").gt(col("b")));
        Plan inner = range("b", 8, 1_000);
        Map.of(
                        outer.markJoin(inner, less, "m"), List.of(row(7, true)),
                        outer.existsJoin(inner, less, "m"), List.of(row(7, true)),
                        outer.notIn(inner, less), List.<List<Object>>of(),
                        outer.scalarJoin(inner, on(col("a").eq(col("b")))), List.of(row(7, 7L)))
                .forEach((plan, expected) -> {
                    CheckedEngine.Result result =
                            engine.run(plan, QueryOptions.defaults().withForcedLanes(4));
                    assertThat(result.rows()).isEqualTo(expected);
                    NodeProfile join = result.profile().nodes().stream()
                            .filter(node -> node.name().endsWith("nested-loop join"))
                            .findFirst()
                            .orElseThrow();
                    assertThat(plan.explain()).containsPattern("right .*nested-loop join.*\\R.*scan .*\\(b\\)");
                    assertThat(join.peakMemoryBytes()).isLessThan(4_000);
                });
    }
}
