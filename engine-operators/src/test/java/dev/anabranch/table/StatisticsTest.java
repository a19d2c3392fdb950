package dev.anabranch.table;

import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.lit;
import static dev.anabranch.expression.Expressions.param;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatisticsTest {
    private static final int ROWS = 50_000;

    private static MemoryTable table(Type type, int rows, IntFunction<Object> value) {
        MemoryTable.Builder builder =
                MemoryTable.builder("t", Schema.of(Column.nullable("v", type))).splitRows(7_000);
        IntStream.range(0, rows).forEach(i -> builder.addRow(new Object[] {value.apply(i)}));
        return builder.build();
    }

    @Test
    void integersFromANarrowRangeAreCountedExactly() {
        assertThat(table(Type.INT, ROWS, i -> i % 777 * 3 - 50).distinctCount("v"))
                .hasValue(777);
        assertThat(table(Type.INT, 10, i -> i < 5 ? null : i).distinctCount("v"))
                .hasValue(6);
        assertThat(table(Type.INT, 10, i -> null).distinctCount("v")).hasValue(1);
        assertThat(table(Type.INT, 0, i -> i).distinctCount("v")).hasValue(0);
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 1_000, ROWS})
    void otherValuesAreCountedClosely(int distinct) {
        for (MemoryTable table : List.of(
                table(Type.VARCHAR, ROWS, i -> "value " + i % distinct),
                table(Type.DOUBLE, ROWS, i -> i % distinct / 4.0),
                table(Type.BIGINT, ROWS, i -> (long) (i % distinct) << 40))) {
            assertThat(table.distinctCount("v").orElseThrow()).isCloseTo(distinct, withinPercentage(3));
        }
    }

    @Test
    void aColumnIsUniqueOnlyIfNoValueComesTwice() {
        assertThat(table(Type.BIGINT, ROWS, i -> 4L * i).isUnique("v")).isTrue();
        assertThat(table(Type.INT, ROWS, i -> i < 1 ? null : i).isUnique("v")).isTrue();
        assertThat(table(Type.INT, ROWS, i -> i < 2 ? null : i).isUnique("v")).isFalse();
        assertThat(table(Type.INT, ROWS, i -> i % (ROWS - 1)).isUnique("v")).isFalse();
        assertThat(table(Type.BIGINT, 3, i -> i == 0 ? Long.MIN_VALUE : Long.MAX_VALUE)
                        .isUnique("v"))
                .isFalse();
    }

    @Test
    void selectivityComesFromRowsAllOverTheTable() {
        MemoryTable numbers = table(Type.INT, ROWS, i -> i);
        assertThat(numbers.selectivity(col("v").ge(45_000)).orElseThrow()).isCloseTo(0.1, within(0.01));
        assertThat(numbers.selectivity(col("v").mod(4).eq(0)).orElseThrow()).isCloseTo(0.25, within(0.03));
        assertThat(numbers.selectivity(col("v").lt(0)).orElseThrow()).isStrictlyBetween(0.0, 0.001);
        assertThat(table(Type.VARCHAR, 10, i -> "a" + i % 5).selectivity(col("v").like("%3")))
                .hasValue(0.2);
    }

    @Test
    void thereIsNoSelectivityForWhatCannotBeTried() {
        MemoryTable numbers = table(Type.INT, 10, i -> i);
        assertThat(numbers.selectivity(col("v").eq(param("p", Type.INT)))).isEmpty();
        assertThat(numbers.selectivity(lit(1).dividedBy(col("v")).eq(1))).isEmpty();
        assertThat(table(Type.INT, 0, i -> i).selectivity(col("v").eq(1))).isEmpty();
    }
}
