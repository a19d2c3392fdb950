package dev.anabranch.set;

import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.max;
import static dev.anabranch.support.CheckedEngine.row;
import static dev.anabranch.type.SortKey.asc;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.QueryOptions;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.operator.Step;
import dev.anabranch.operator.WaitReason;
import dev.anabranch.support.CheckedEngine;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.NumberSource;
import dev.anabranch.support.PlainSql;
import dev.anabranch.support.SampleTable;
import dev.anabranch.support.SampleValues;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntBinaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class SetOperationTest extends EngineFixture {
    private final Random random = new Random(3);

    private SampleTable sample(String name, Type type, List<Object> pool, int rows) {
        Schema schema = Schema.of(Column.nullable(name, type), Column.notNull("rows", Type.BOOLEAN));
        return SampleTable.of(schema, rows, i -> row(SampleValues.pick(pool, random), random.nextBoolean()));
    }

    private void check(Plan plan, SampleTable left, SampleTable right, IntBinaryOperator copies) {
        List<List<Object>> a = left.rows().stream().map(PlainSql::comparable).toList();
        List<List<Object>> b = right.rows().stream().map(PlainSql::comparable).toList();
        List<List<Object>> expected = new ArrayList<>();
        Stream.concat(a.stream(), b.stream())
                .distinct()
                .forEach(row -> expected.addAll(Collections.nCopies(
                        copies.applyAsInt(Collections.frequency(a, row), Collections.frequency(b, row)), row)));
        assertRows(plan, expected);
    }

    private void checkAll(Type type, int leftRows, int rightRows) {
        List<Object> pool = SampleValues.pool(type, 5, random);
        SampleTable left = sample("a", type, pool, leftRows);
        SampleTable right = sample("b", type, pool, rightRows);
        check(left.scan().unionAll(right.scan()), left, right, Integer::sum);
        check(left.scan().union(right.scan()), left, right, (a, b) -> 1);
        check(left.scan().intersect(right.scan()), left, right, (a, b) -> Math.min(1, a * b));
        check(left.scan().intersectAll(right.scan()), left, right, Math::min);
        check(left.scan().except(right.scan()), left, right, (a, b) -> b == 0 ? 1 : 0);
        check(left.scan().exceptAll(right.scan()), left, right, (a, b) -> Math.max(0, a - b));
    }

    @ParameterizedTest
    @MethodSource("dev.anabranch.support.SampleValues#types")
    void rowsOfEveryTypeComeAsOftenAsSqlSays(Type type) {
        checkAll(type, 70, 40);
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "0, 9", "9, 0"})
    void inputsMayBeEmpty(int leftRows, int rightRows) {
        checkAll(Type.INT, leftRows, rightRows);
    }

    @Test
    void rowsWithoutColumnsAreAllEqual() {
        Plan five = NumberSource.scan(1, 5).select(new String[0]);
        Plan none = Plan.values(Schema.of(), List.of());
        assertRows(five.distinct(), List.of(row()));
        assertRows(none.distinct().unionAll(none.intersectAll(none), none.except(none)), List.of());
        assertRows(five.exceptAll(Plan.values(Schema.of(), List.of(row(), row()))), List.of(row(), row(), row()));
    }

    @Test
    void columnsMeetByPositionInTheirCommonType() {
        Plan ints = Plan.values(Schema.of(Column.notNull("i", Type.INT)), List.of(row(1), row(2)));
        Plan decimals = SampleTable.column("d", Type.decimal(3, 2), new BigDecimal("1.00"), null)
                .scan();
        assertThat(ints.unionAll(decimals).schema()).isEqualTo(Schema.of(Column.nullable("i", Type.decimal(12, 2))));
        assertRows(ints.intersect(decimals), List.of(row(new BigDecimal("1.00"))));
        assertFails(
                        ErrorCategory.INVALID_PLAN,
                        () -> ints.union(SampleTable.column("t", Type.VARCHAR).scan()))
                .hasMessageContaining("no common type");
        assertFails(ErrorCategory.INVALID_PLAN, () -> ints.except(ints.withColumn("j", col("i"))))
                .hasMessageContaining("as many columns");
        assertFails(ErrorCategory.INVALID_VALUE, () -> Plan.values(ints.schema(), List.of(row(1, 2))));
    }

    @Test
    void serialParallelAndSharedInputsMixUnderAMerge() {
        Plan shared = NumberSource.scan(4, 500).filter(col("n").ge(0));
        Plan union = shared.aggregate(max("n").as("n"))
                .unionAll(shared, NumberSource.scan(3, 900).orderBy(asc("n")).limit(2_000), shared);
        List<List<Object>> expected = new ArrayList<>();
        NumberSource.rows(0, 2_000).forEach(row -> expected.addAll(Collections.nCopies(3, row)));
        expected.add(row(1_999L));
        assertSequence(union.orderBy(asc("n")), expected);
        assertRows(union.aggregate(count()), List.of(row(6_001L)));
    }

    @Test
    void exchangesOfInputsThatAreNotYetReadHoldNothingUp() {
        Plan union = NumberSource.scan(4, 2_000)
                .exchange(Exchange.hash(3, "n"))
                .unionAll(NumberSource.scan(4, 2_000).exchange(Exchange.roundRobin(3)));
        Plan laneByLane = union.exchange(Exchange.gather().laneByLane()).aggregate(count());
        use(Engine.builder().workers(1));
        assertThat(checked.rows(laneByLane, lanes(3).withChannelDepth(1).withPageBytes(1_024)))
                .containsExactly(row(16_000L));
    }

    @Test
    void aLaneGoesOnOnceAnInputHasStoppedWaiting() {
        CompletableFuture<Boolean> ready = new CompletableFuture<>();
        Plan waiting = Plan.of(new OperatorDefinition() {
            @Override
            public Schema outputSchema(List<Schema> inputs) {
                return NumberSource.SCHEMA;
            }

            @Override
            public OperatorFactory start(OperatorContext context) {
                return lane -> () -> ready.isDone() ? Step.DONE : Step.await(ready, WaitReason.BARRIER);
            }
        });
        try (Query query = engine().start(waiting.unionAll(NumberSource.scan(2, 5)), lanes(1))) {
            awaitParked(query);
            ready.complete(true);
            List<List<Object>> rows = new ArrayList<>();
            query.rows().forEach(row -> rows.add(row.values()));
            PlainSql.assertSameRows("after the wait", rows, NumberSource.rows(0, 10));
        }
    }

    @Test
    void aLimitStopsEndlessInputs() {
        Plan endless = Plan.scan(NumberSource.endless());
        assertRows(endless.unionAll(endless).limit(10).aggregate(count()), List.of(row(10L)));
    }

    @Test
    void inputsOfOneSplitEachGetALaneEach() {
        Plan union = NumberSource.scan(1, 100).unionAll(NumberSource.scan(1, 100));
        CheckedEngine.Result result = checked.run(union, QueryOptions.defaults());
        assertThat(result.rows()).hasSize(200);
        assertThat(node(result.profile(), "union all").rowsPerLane()).hasSize(2);
    }
}
