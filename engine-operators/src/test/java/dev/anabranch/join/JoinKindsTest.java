package dev.anabranch.join;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.support.CheckedEngine.row;

import dev.anabranch.JoinKeys;
import dev.anabranch.Plan;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.source.TableIndex;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.NumberSource;
import dev.anabranch.support.PlainSql;
import dev.anabranch.support.RunMode;
import dev.anabranch.support.SampleTable;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Row;
import dev.anabranch.vector.RowWriter;
import java.util.List;
import java.util.Random;
import java.util.function.BiPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every kind of join by every method, checked against plain loops. */
class JoinKindsTest extends EngineFixture {
    private static SampleTable table(String key, int rows, int step) {
        Random random = new Random(rows);
        Schema schema = Schema.of(Column.nullable(key, Type.INT), Column.notNull(key + "id", Type.INT));
        return SampleTable.of(schema, rows, i -> row(i % 7 == 6 ? null : (Object) (random.nextInt(12) * step), i));
    }

    @ParameterizedTest
    @CsvSource({"30, 20, 1", "20, 30, 100003", "30, 5, 1", "2, 3, 1", "0, 9, 1", "9, 0, 1"})
    void everyMethodGivesEveryKind(int leftRows, int rightRows, int step) {
        SampleTable a = table("a", leftRows, step);
        SampleTable b = table("b", rightRows, step);
        for (JoinKeys keys :
                List.of(on("a", "b"), on("a", "b").byMerge(), on("a", "b").partitioned(), on(col("a").eq(col("b"))))) {
            check(a, b, keys, (l, r) -> true);
            check(a, b, keys.where(col("aid").lt(col("bid"))), (l, r) -> l < r);
        }
    }

    private void check(SampleTable a, SampleTable b, JoinKeys keys, BiPredicate<Integer, Integer> residual) {
        new PlainJoins(a, b, residual).forEachKind(keys, (plan, expected) -> {
            if (expected != null) {
                assertRows(plan, expected);
                return;
            }
            for (RunMode mode : RunMode.values()) {
                assertFails(ErrorCategory.TOO_MANY_ROWS, () -> checked.rows(plan, mode.options()));
            }
        });
    }

    @Test
    void aScalarIsNullForNoRowAndAnErrorForSeveral() {
        Plan one = NumberSource.scan(1, 1).rename("n", "m");
        assertRows(one.withScalar(NumberSource.scan(1, 1)), List.of(row(0L, 0L)));
        assertRows(one.withScalar(NumberSource.scan(1, 0)), List.of(row(0L, null)));
        assertFails(ErrorCategory.TOO_MANY_ROWS, () -> checked.rows(one.withScalar(NumberSource.scan(2, 1))));
    }

    @Test
    void lanesShareOutManyUnmatchedRows() {
        Plan plan = NumberSource.scan(4, 100).rightAntiJoin(NumberSource.scan(4, 25_000), on("n", "n"));
        PlainSql.assertSameRows("lanes", checked.rows(plan, lanes(4)), NumberSource.rows(400, 100_000));
    }

    @Test
    void looksKeysUpInAnIndex() {
        TableIndex index = new TableIndex() {
            @Override
            public Schema schema() {
                return Schema.of(Column.notNull("n", Type.INT), Column.notNull("v", Type.BIGINT));
            }

            @Override
            public List<String> keys() {
                return List.of("n");
            }

            @Override
            public Cursor open() {
                return new Cursor() {
                    private long remaining;

                    @Override
                    public void seek(Row key) {
                        remaining = key.getLong("n");
                    }

                    @Override
                    public boolean next(RowWriter row) {
                        row.setLong(1, remaining);
                        return remaining-- > 0;
                    }
                };
            }
        };
        Plan keys = NumberSource.scan(1, 3);
        assertRows(keys.join(index, on("n", "n")), List.of(row(1L, 1L), row(2L, 2L), row(2L, 1L)));
        assertRows(
                keys.leftJoin(index, on("n", "n").where(col("v").gt(1))),
                List.of(row(0L, null), row(1L, null), row(2L, 2L)));
        assertRows(keys.semiJoin(index, on("n", "n")), NumberSource.rows(1, 3));
        assertRows(keys.antiJoin(index, on("n", "n")), NumberSource.rows(0, 1));
    }
}
