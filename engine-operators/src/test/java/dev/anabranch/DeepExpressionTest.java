package dev.anabranch;

import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.lit;
import static dev.anabranch.expression.Expressions.when;
import static dev.anabranch.function.Aggregates.sum;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.error.Limits;
import dev.anabranch.expression.Expression;
import dev.anabranch.table.MemoryTable;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class DeepExpressionTest {
    /** Each guard's result can fail, so only the rows that reach it may be computed. */
    private static Expression deepest(Expression column) {
        Expression value = column;
        for (int level = 0; level < Limits.EXPRESSION_DEPTH.most() - 3; level++) {
            boolean guards = level % 2 == 1 && level < 2 * (Limits.GUARD_DEPTH.most() - 1);
            value = guards ? when(lit(true), value).end() : value.plus(0);
        }
        return value;
    }

    @Test
    void expressionsAtTheLimitsArePlannedRunAndPrintedOnASmallStack() throws Exception {
        MemoryTable.Builder rows =
                MemoryTable.builder("t", Schema.of(Column.notNull("n", Type.BIGINT), Column.notNull("d", Type.DOUBLE)));
        LongStream.range(0, 10).forEach(n -> rows.addRow(n, (double) n));
        MemoryTable table = rows.build();
        FutureTask<List<Object>> task = new FutureTask<>(() -> {
            Expression cannotFail = deepest(col("e")).ge(5);
            Plan plan = Plan.scan(table)
                    .rename("d", "e")
                    .filter(cannotFail)
                    .filter(deepest(col("n")).lt(9))
                    .aggregate(sum(deepest(col("n"))).as("total"));
            assertThat(table.selectivity(deepest(col("n")).lt(5))).hasValue(0.5);
            try (Engine engine = Engine.builder().workers(0).build();
                    Query query = engine.start(plan)) {
                long total = query.toList().get(0).getLong("total");
                assertThat(query.explain() + query.profile()).contains("CASE WHEN");
                return List.of(total, engine.memoryInUse());
            }
        });

        new Thread(null, task, "small stack", 512 << 10).start();

        assertThat(task.get()).containsExactly(26L, 0L);
    }
}
