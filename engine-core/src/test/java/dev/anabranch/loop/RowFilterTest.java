package dev.anabranch.loop;

import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.lit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.expression.Expression;
import dev.anabranch.term.Binder;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Form;
import dev.anabranch.vector.Selector;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Filters that see enough rows to reorder their stages and to use masks, against a row-by-row reference. */
class RowFilterTest {
    private static final Schema SCHEMA = Schema.of(
            Column.notNull("id", Type.BIGINT),
            Column.nullable("a", Type.INT),
            Column.nullable("b", Type.BIGINT),
            Column.nullable("c", Type.decimal(38, 0)));
    private static final List<Form> FORMS = List.of(Form.INT8, Form.INT16, Form.INT32);
    private static final int[] BATCH_ROWS = {0, 1, 63, 64, 65, 1000, 4095, 4096};
    private static final int ROWS_BEFORE_SAMPLING = 8192;

    private record Part(Expression condition, int column, LongPredicate holds) {}

    @ParameterizedTest
    @ValueSource(longs = {0, Long.MAX_VALUE})
    void rangesAtTheEdgesOfEachFormKeepJustTheRowsWithin(long fuseAfterRows) {
        for (int seed = 0; seed < 150; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            List<Part> parts = Stream.generate(() -> comparison(random))
                    .limit(random.nextInt(1, 5))
                    .toList();
            check(random, filterOf(parts, fuseAfterRows), parts);
        }
    }

    @Test
    void aSieveDropsNoRowThatPassesIt() {
        for (int seed = 0; seed < 40; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            int column = random.nextInt(1, SCHEMA.size());
            long mask = random.nextInt(1, 8);
            Part wanted = comparison(random);
            RowFilter filter = filterOf(List.of(wanted), Long.MAX_VALUE);
            filter.add(
                    column,
                    (values, count, bits) -> IntStream.range(0, count)
                            .filter(row -> (values.getLong(row) & mask) != 0)
                            .forEach(row -> bits[row / Long.SIZE] &= ~(1L << row)));
            for (int i = 0; i < 8; i++) {
                Batch batch = batch(random, 4000 + i, i > 2);
                LongPredicate passes = id -> (batch.column(column).getLong((int) id) & mask) == 0;
                long[] kept = idsOf(filter.apply(batch));
                long[] allowed = reference(batch, List.of(wanted));
                assertThat(Arrays.stream(kept)).allMatch(id -> Arrays.binarySearch(allowed, id) >= 0);
                assertThat(Arrays.stream(kept).filter(passes).toArray())
                        .isEqualTo(Arrays.stream(allowed).filter(passes).toArray());
            }
        }
    }

    @Test
    void aDivisionStaysBehindItsGuardHoweverLittleThatRejects() {
        List<Part> parts = List.of(
                new Part(col("b").ne(0), 2, value -> value != 0),
                new Part(lit(1000L).mod(col("b")).eq(1000L), 2, value -> 1000 % value == 1000),
                new Part(col("a").eq(127), 1, value -> value == 127));
        check(new SplittableRandom(1), filterOf(parts, 0), parts);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a", "abcdefghi"})
    void aComparisonWithTextIsNoRange(String text) {
        Schema schema = Schema.of(Column.notNull("text", Type.VARCHAR));
        assertThat(ColumnRange.of(Binder.bindCondition(col("text").eq(text), schema)))
                .isEmpty();
    }

    private static RowFilter filterOf(List<Part> parts, long fuseAfterRows) {
        Expression all =
                parts.stream().map(Part::condition).reduce(Expression::and).orElseThrow();
        return new RowFilter(Binder.bindCondition(all, SCHEMA), fuseAfterRows);
    }

    /** The second batch is the sample. Those after it have other forms, and some cannot be masked. */
    private static void check(SplittableRandom random, RowFilter filter, List<Part> parts) {
        for (int i = 0; i < 10; i++) {
            int rows = i == 0 ? ROWS_BEFORE_SAMPLING : i == 1 ? 1000 : BATCH_ROWS[random.nextInt(BATCH_ROWS.length)];
            Batch batch = batch(random, rows, i > 1);
            assertThat(idsOf(filter.apply(batch)))
                    .as(() -> parts.stream().map(Part::condition).toList().toString())
                    .isEqualTo(reference(batch, parts));
        }
    }

    private static long[] reference(Batch batch, List<Part> parts) {
        IntStream rows = IntStream.range(0, batch.rowCount());
        for (Part part : parts) {
            Vector values = batch.column(part.column);
            rows = rows.filter(row -> !values.isNull(row) && part.holds.test(values.getLong(row)));
        }
        return rows.asLongStream().toArray();
    }

    private static long[] idsOf(Batch batch) {
        return IntStream.range(0, batch.rowCount())
                .mapToLong(batch.column(0)::getLong)
                .toArray();
    }

    private static Part comparison(SplittableRandom random) {
        int index = random.nextInt(1, SCHEMA.size());
        Expression column = col(SCHEMA.column(index).name());
        long bound = nearAnEdge(random);
        long other = nearAnEdge(random);
        Object literal = bound == (int) bound && random.nextBoolean() ? (Object) (int) bound : (Object) bound;
        return switch (random.nextInt(9)) {
            case 0 -> new Part(column.eq(literal), index, value -> value == bound);
            case 1 -> new Part(column.ne(literal), index, value -> value != bound);
            case 2 -> new Part(column.lt(literal), index, value -> value < bound);
            case 3 -> new Part(column.le(literal), index, value -> value <= bound);
            case 4 -> new Part(column.gt(literal), index, value -> value > bound);
            case 5 -> new Part(column.ge(literal), index, value -> value >= bound);
            case 6 -> new Part(lit(literal).lt(column).not(), index, value -> bound >= value);
            case 7 -> new Part(lit(literal).eq(column), index, value -> bound == value);
            default -> new Part(column.between(literal, other), index, value -> value >= bound && value <= other);
        };
    }

    private static long nearAnEdge(SplittableRandom random) {
        long edge = 1L << (FORMS.get(random.nextInt(FORMS.size())).bits() - 1);
        return random.nextInt(-1, 2) * edge + random.nextInt(-2, 2);
    }

    private static Batch batch(SplittableRandom random, int rows, boolean anyShape) {
        Vector[] columns = new Vector[SCHEMA.size()];
        columns[0] = Vector.of(Type.BIGINT, Storage.of(LongStream.range(0, rows).toArray()));
        for (int i = 1; i < columns.length; i++) {
            int offset = random.nextInt(9);
            long[] values = new long[offset + rows + 1];
            Arrays.setAll(values, _ -> nearAnEdge(random));
            // Narrowing wraps the values past an edge around to the other.
            Storage storage = Storage.of(values).copyAs(FORMS.get(random.nextInt(FORMS.size())), values.length);
            int shape = anyShape ? random.nextInt(12) : -1;
            if (shape == 0) {
                boolean[] nulls = new boolean[values.length];
                IntStream.range(0, nulls.length).forEach(row -> nulls[row] = random.nextBoolean());
                storage = storage.withNulls(nulls);
            }
            Vector flat = Vector.of(SCHEMA.column(i).type(), storage).from(offset);
            columns[i] = switch (shape) {
                case 1 -> flat.repeat(0);
                case 2 ->
                    new Selector()
                            .select(
                                    Batch.of(rows + 1, flat),
                                    random.ints(rows, 0, rows + 1).toArray(),
                                    rows)
                            .column(0);
                default -> flat;
            };
        }
        return Batch.of(rows, columns);
    }
}
