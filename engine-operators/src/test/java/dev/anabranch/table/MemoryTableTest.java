package dev.anabranch.table;

import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.decimal;
import static dev.anabranch.expression.Expressions.lit;
import static dev.anabranch.expression.Expressions.nullOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.error.QueryException;
import dev.anabranch.expression.Expression;
import dev.anabranch.loop.RowFilter;
import dev.anabranch.source.ScanRequest;
import dev.anabranch.term.Binder;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Form;
import dev.anabranch.vector.Vector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryTableTest {
    private static final Schema PEOPLE =
            Schema.of(Column.notNull("id", Type.INT), Column.nullable("name", Type.VARCHAR));

    /** Builds a table of one column, checks that it holds these values, and returns its first split. */
    private static Vector stored(Type type, int splitRows, List<?> values) {
        MemoryTable table = tableOf(type, splitRows, values);
        List<Batch> splits = scan(table, List.of());
        assertThat(valuesOf(splits)).isEqualTo(values);
        assertThat(table.rowCount()).hasValue(values.size());
        Vector first = splits.get(0).column(0);
        assertThat(splits).as("all splits have one form").allSatisfy(split -> {
            assertThat(split.column(0).storage().form())
                    .isEqualTo(first.storage().form());
            assertThat(split.column(0).dictionary()).isSameAs(first.dictionary());
        });
        return first;
    }

    private static MemoryTable tableOf(Type type, int splitRows, List<?> values) {
        MemoryTable.Builder builder =
                MemoryTable.builder("t", Schema.of(Column.nullable("x", type))).splitRows(splitRows);
        values.forEach(value -> builder.add(row -> row.set(0, value)));
        return builder.build();
    }

    private static List<Batch> scan(MemoryTable table, List<Expression> filters) {
        return table.splits(new ScanRequest(table.schema(), table.schema(), filters, 1024)).stream()
                .map(split -> split.open().next())
                .toList();
    }

    private static List<Object> valuesOf(List<Batch> batches) {
        return batches.stream()
                .flatMap(batch -> IntStream.range(0, batch.rowCount()).mapToObj(batch.column(0)::get))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"-128,INT8", "128,INT16", "-32769,INT32", "2147483648,INT64", "-9223372036854775809,INT128"})
    void numbersTakeTheNarrowestFormThatHoldsEverySplit(BigDecimal widest, Form form) {
        List<BigDecimal> values = Arrays.asList(BigDecimal.valueOf(-1), null, null, null, widest, null, BigDecimal.TEN);
        assertThat(stored(Type.decimal(38, 0), 2, values).storage().form()).isEqualTo(form);
    }

    @Test
    void doublesKeepTheirBits() {
        assertThat(stored(Type.DOUBLE, 2, Arrays.asList(null, null, 0.0, -0.0, Double.NaN))
                        .storage()
                        .form())
                .isEqualTo(Form.INT64);
    }

    @ParameterizedTest
    @CsvSource({"127,INT8", "128,INT16"})
    void repetitiveTextGetsOneDictionary(int distinct, Form codes) {
        List<String> values = IntStream.range(0, 1_000)
                .mapToObj(i -> i == 500 ? null : "é".repeat(i % distinct))
                .toList();
        Vector column = stored(Type.VARCHAR, 300, values);
        assertThat(column.dictionary().size()).isEqualTo(distinct + 1);
        assertThat(column.codes().form()).isEqualTo(codes);
    }

    @ParameterizedTest
    @CsvSource({"100,100", "100000,40000"})
    void textWithTooManyValuesGivesUpItsDictionary(int rows, int distinct) {
        List<String> values = IntStream.range(0, rows)
                .mapToObj(i -> i % 97 == 0 ? null : "v" + i % distinct)
                .toList();
        assertThat(stored(Type.VARCHAR, rows / 10, values).dictionary()).isNull();
    }

    @Test
    void anEmptyTableHasNoSplits() {
        assertThat(scan(
                        MemoryTable.builder("t", PEOPLE)
                                .sortedBy(SortKey.asc("id"))
                                .build(),
                        List.of()))
                .isEmpty();
    }

    @Test
    void splitsThatCannotMatchAreSkipped() {
        MemoryTable table = tableOf(Type.INT, 2, Arrays.asList(1, 2, 3, 4, null, null, 5, 5));
        assertThat(valuesOf(scan(table, List.of(col("x").gt(2), lit(5L).ne(col("x"))))))
                .containsExactly(3, 4);
    }

    @Test
    void skippingNeverChangesAnAnswer() {
        Random random = new Random(1);
        List<BiFunction<Expression, Expression, Expression>> comparisons =
                List.of(Expression::eq, Expression::ne, Expression::lt, Expression::le, Expression::gt, Expression::ge);
        List<Expression> literals = List.of(
                lit(1),
                lit(-2L),
                lit(Long.MAX_VALUE),
                decimal("1.0"),
                decimal("0.55"),
                decimal("1000"),
                lit(1.5),
                nullOf(Type.INT));
        for (Type type : List.of(Type.INT, Type.decimal(3, 1), Type.decimal(30, 1), Type.DOUBLE)) {
            MemoryTable table = tableOf(
                    type,
                    2,
                    random.ints(80, -3, 5).mapToObj(i -> i == 4 ? null : i).toList());
            for (Expression literal : literals) {
                for (BiFunction<Expression, Expression, Expression> comparison : comparisons) {
                    for (Expression condition :
                            List.of(comparison.apply(col("x"), literal), comparison.apply(literal, col("x")))) {
                        assertThat(passing(table, condition, List.of(condition)))
                                .as("%s on %s", condition, type)
                                .isEqualTo(passing(table, condition, List.of()));
                    }
                }
            }
        }
    }

    private static List<Object> passing(MemoryTable table, Expression condition, List<Expression> pushed) {
        RowFilter filter = new RowFilter(Binder.bind(condition, table.schema()), Long.MAX_VALUE);
        List<Object> values = new ArrayList<>();
        scan(table, pushed).forEach(batch -> values.addAll(valuesOf(List.of(filter.apply(batch)))));
        return values;
    }

    @Test
    void aBadRowIsLeftOutAndTheBuilderGoesOn() {
        MemoryTable.Builder builder = MemoryTable.builder("people", PEOPLE).addRow(1, "Ada");
        assertThatThrownBy(() -> builder.addRow(2)).hasMessageContaining("1 values for the columns [id, name]");
        assertThatThrownBy(() -> builder.addRow(null, "x")).hasMessageContaining("\"id\": it is NOT NULL");
        assertThatThrownBy(() -> builder.addRow(2, 3))
                .hasMessageContaining("\"name\": VARCHAR cannot hold a value of the class Integer");
        assertThatThrownBy(() -> builder.addRow(2, "\uD83D")).hasMessageContaining("surrogate");
        AssertionError thrown = new AssertionError("the host's own");
        assertThatThrownBy(() -> builder.add(row -> {
                    row.set(0, 2);
                    throw thrown;
                }))
                .isSameAs(thrown);

        assertThat(valuesOf(scan(builder.addRow(3, null).build(), List.of()))).containsExactly(1, 3);
        assertThatIllegalStateException().isThrownBy(() -> builder.addRow(4, null));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 10})
    void aDeclaredOrderIsCheckedWithinAndAcrossSplits(int splitRows) {
        Supplier<MemoryTable.Builder> rows = () -> MemoryTable.builder("people", PEOPLE)
                .splitRows(splitRows)
                .addRow(1, "b")
                .addRow(2, "a")
                .addRow(2, null);
        assertThat(rows.get()
                        .sortedBy(SortKey.asc("id"), SortKey.desc("name"))
                        .build()
                        .order())
                .hasSize(2);
        assertThatThrownBy(() -> rows.get()
                        .sortedBy(SortKey.desc("name").withNullsFirst())
                        .build())
                .isInstanceOf(QueryException.class)
                .hasMessageContaining("people declares the order name DESC NULLS FIRST");
        assertThatThrownBy(() -> rows.get().sortedBy(SortKey.asc("age"))).hasMessageContaining("[id, name]");
    }
}
