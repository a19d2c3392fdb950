package dev.anabranch.aggregate;

import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.decimal;
import static dev.anabranch.function.Aggregates.avg;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.max;
import static dev.anabranch.function.Aggregates.min;
import static dev.anabranch.function.Aggregates.sum;
import static dev.anabranch.support.CheckedEngine.row;
import static dev.anabranch.type.SortKey.asc;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.QueryOptions;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.support.CheckedEngine;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.NumberSource;
import dev.anabranch.support.PlainSql;
import dev.anabranch.support.RunMode;
import dev.anabranch.support.SampleTable;
import dev.anabranch.support.SampleValues;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class GroupingTest extends EngineFixture {
    private final Random random = new Random(13);

    /** Groups random amounts and values by these keys, and compares every function with plain Java. */
    private void check(List<Type> keyTypes, Type valueType, int rows, IntFunction<List<Object>> key) {
        int keyCount = keyTypes.size();
        List<Column> columns = new ArrayList<>();
        keyTypes.forEach(type -> columns.add(Column.nullable("k" + columns.size(), type)));
        String[] keys = columns.stream().map(Column::name).toArray(String[]::new);
        columns.add(Column.nullable("amount", Type.INT));
        columns.add(Column.nullable("value", valueType));
        List<Object> amounts = SampleValues.pool(Type.INT, 3, random);
        List<Object> values = SampleValues.pool(valueType, 10, random);
        SampleTable table = SampleTable.of(Schema.of(columns), rows, i -> {
            List<Object> row = new ArrayList<>(key.apply(i));
            row.addAll(row(SampleValues.pick(amounts, random), SampleValues.pick(values, random)));
            return row;
        });

        List<List<Object>> expected = new ArrayList<>();
        table.rows().stream()
                .collect(Collectors.groupingBy(row -> PlainSql.comparable(row.subList(0, keyCount))))
                .forEach((group, members) -> {
                    LongSummaryStatistics amount = present(members, keyCount)
                            .mapToLong(each -> (Integer) each)
                            .summaryStatistics();
                    List<Object> row = new ArrayList<>(group);
                    row.addAll(row(
                            (long) members.size(),
                            present(members, keyCount + 1).count(),
                            amount.getCount() == 0 ? null : amount.getSum(),
                            amount.getCount() == 0 ? null : amount.getAverage(),
                            present(members, keyCount + 1)
                                    .min(PlainSql::compare)
                                    .orElse(null),
                            present(members, keyCount + 1)
                                    .max(PlainSql::compare)
                                    .orElse(null)));
                    expected.add(row);
                });
        assertRows(
                table.scan()
                        .groupBy(keys)
                        .aggregate(count(), count("value"), sum("amount"), avg("amount"), min("value"), max("value")),
                expected);
    }

    private static Stream<Object> present(List<List<Object>> rows, int column) {
        return rows.stream().map(row -> row.get(column)).filter(Objects::nonNull);
    }

    @ParameterizedTest
    @MethodSource("dev.anabranch.support.SampleValues#types")
    void groupsByEveryTypeAndFindsItsExtremes(Type type) {
        List<Object> pool = SampleValues.pool(type, 150, random);
        check(List.of(type), type, 500, i -> row(SampleValues.pick(pool, random)));
        check(List.of(), type, 30, i -> row());
    }

    @Test
    void groupsBySeveralKeys() {
        List<Type> types = new ArrayList<>(SampleValues.types());
        for (int round = 0; round < 8; round++) {
            Collections.shuffle(types, random);
            List<Type> keys = types.subList(0, 2 + round % 3);
            List<List<Object>> pools = keys.stream()
                    .map(type -> SampleValues.pool(type, 1, random))
                    .toList();
            check(
                    keys,
                    types.get(9),
                    500,
                    i -> pools.stream()
                            .map(pool -> SampleValues.pick(pool, random))
                            .toList());
        }
    }

    @Test
    void groupsDenseSparseRisingAndHotKeys() {
        List<IntFunction<Long>> shapes = List.of(
                i -> (long) random.nextInt(-20, 20),
                i -> random.nextInt(300) * 1_000_000_007L,
                i -> i / 3L,
                i -> i % 10 == 0 ? i : 5L,
                i -> (long) random.nextInt(3) << (i / 32),
                i -> i % 7 == 0 ? null : (Long) (i % 3L));
        for (IntFunction<Long> shape : shapes) {
            check(List.of(Type.BIGINT), Type.INT, 2_000, i -> row(shape.apply(i)));
        }
    }

    @Test
    void groupsSmallRangesOfNumbersAndDictionariesTogether() {
        check(
                List.of(Type.INT, Type.VARCHAR, Type.BOOLEAN),
                Type.DATE,
                3_000,
                i -> row(
                        i / 500 + random.nextInt(3),
                        i % 11 == 0 ? null : "é" + (i / 400 + random.nextInt(2)),
                        i % 2 == 0));
    }

    @Test
    void withoutRowsThereIsOneTotalButNoGroup() {
        for (Plan none : List.of(NumberSource.scan(5, 20).filter(col("n").lt(0)), NumberSource.scan(0, 0))) {
            assertRows(
                    none.aggregate(count(), sum("n"), avg("n"), min("n"), max("n")),
                    List.of(row(0L, null, null, null, null)));
            assertRows(none.groupBy("n").aggregate(count(), sum("n")), List.of());
        }
    }

    @Test
    void groupingWithoutAggregatesGivesTheDistinctKeys() {
        Plan distinct = NumberSource.scan(5, 100)
                .select(col("n").mod(17).as("k"))
                .groupBy("k")
                .aggregate();
        assertRows(distinct, NumberSource.rows(0, 17));
        assertRows(distinct.aggregate(count()).aggregate(count()), List.of(row(1L)));
    }

    @Test
    void bothZerosAreOneGroupAndAllNaNsAnother() {
        Plan values = SampleTable.column(
                        "d", Type.DOUBLE, 0.0, -0.0, Double.NaN, Double.longBitsToDouble(0xFFF8_0000_0000_0001L))
                .scan();
        assertRows(values.groupBy("d").aggregate(count()), List.of(row(0.0, 2L), row(Double.NaN, 2L)));
    }

    @Test
    void sumsAndAveragesDecimalsAndDoubles() {
        Plan plan = NumberSource.scan(10, 100)
                .select(
                        col("n").times(decimal("0.25")).as("exact"),
                        col("n").times(0.25).as("rough"))
                .aggregate(sum("exact"), avg("exact").as("mean"), sum("rough"), avg("rough"))
                .withColumn("mean", col("mean").eq(decimal("124.875")));
        assertRows(plan, List.of(row(new BigDecimal("124875.00"), true, 124_875.0, 124.875)));
    }

    static Stream<Arguments> largestValues() {
        BigDecimal nines = new BigDecimal("9".repeat(38));
        return Stream.of(
                Arguments.of(Type.BIGINT, Long.MAX_VALUE, -Long.MAX_VALUE),
                Arguments.of(Type.decimal(38, 0), nines, nines.negate()));
    }

    @ParameterizedTest
    @MethodSource("largestValues")
    void aSumOverflowsOnlyIfItsTotalDoes(Type type, Object most, Object least) {
        Object[][] fitting = {
            {most, most, least},
            {most, least, most},
            {least, most, most},
            {most, most, most, most, most, least, least, least, least}
        };
        for (Object[] values : fitting) {
            assertRows(SampleTable.column("v", type, values).scan().aggregate(sum("v")), List.of(row(most)));
        }
        for (Object[] values :
                new Object[][] {{most, 1}, {least, least}, {most, most, most}, {most, most, most, most}}) {
            Plan total = SampleTable.column("v", type, values).scan().aggregate(sum("v"));
            for (RunMode mode : RunMode.values()) {
                assertFails(ErrorCategory.OVERFLOW, () -> checked.rows(total, mode.options()));
            }
        }
    }

    @Test
    void groupingFiveRowsOnManyWorkersSetsUpNoExchange() {
        use(Engine.builder().workers(64));
        Plan plan = SampleTable.column("k", Type.INT, 1, 2, 1, 2, 3)
                .scan()
                .groupBy("k")
                .aggregate(count())
                .orderBy(asc("k"));

        CheckedEngine.Result result = checked.run(plan, QueryOptions.defaults());

        assertThat(result.rows()).containsExactly(row(1, 2L), row(2, 2L), row(3, 1L));
        assertThat(result.profile().nodes())
                .allSatisfy(node -> assertThat(node.lanes())
                        .as(node.label())
                        .isEqualTo(node.name().matches("gather|exchange") ? 0 : 1));
    }
}
