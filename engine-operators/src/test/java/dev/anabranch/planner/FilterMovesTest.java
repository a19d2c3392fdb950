package dev.anabranch.planner;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.when;
import static dev.anabranch.support.CheckedEngine.row;
import static dev.anabranch.type.SortKey.asc;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Plan;
import dev.anabranch.expression.Expressions;
import dev.anabranch.expression.ScalarFunction;
import dev.anabranch.function.Window;
import dev.anabranch.function.WindowFunctions;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.NumberSource;
import dev.anabranch.type.Type;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class FilterMovesTest extends EngineFixture {
    private static final Plan NUMBERS = NumberSource.scan(2, 5);

    private static void assertFiltersAtTheScan(Plan plan, boolean expected) {
        assertThat(plan.explain().matches("(?s).*filter[^\\n]*\\n[^\\n]*scan.*"))
                .as(plan.explain())
                .isEqualTo(expected);
    }

    @Test
    void aConditionOnAComputedColumnMovesBelowTheJoinThatFeedsIt() {
        Plan plan = NUMBERS.join(NUMBERS, on("n", "n"))
                .withColumn("size", when(col("n").gt(7), "large").otherwise("small"))
                .filter(col("size").eq("large"));

        assertFiltersAtTheScan(plan, true);
        assertRows(plan, List.of(row(8L, "large"), row(9L, "large")));
    }

    @Test
    void aConditionMovesIntoEveryInputOfAUnionUnlessItCanFail() {
        Plan union = NUMBERS.unionAll(NumberSource.scan(1, 3));
        Plan few = union.filter(col("n").lt(2));
        Plan failing =
                union.filter(Expressions.lit(6).dividedBy(col("n").plus(1)).gt(2));

        assertThat(few.explain()).matches("(?s).*union all(.*filter[^\\n]*\\n[^\\n]*scan){2}.*");
        assertFiltersAtTheScan(failing, false);
        assertRows(few, List.of(row(0L), row(1L), row(0L), row(1L)));
        assertRows(failing, List.of(row(0L), row(1L), row(0L), row(1L)));
    }

    @Test
    void onlyAConditionOnItsPartitionMovesBelowAWindow() {
        Plan ranked = NUMBERS.withColumn("isLarge", col("n").gt(7))
                .window(
                        Window.partitionBy("isLarge").orderBy(asc("n")),
                        WindowFunctions.rank().as("place"));
        Plan large = ranked.filter(col("isLarge"));
        Plan last = ranked.filter(col("n").eq(9));

        assertFiltersAtTheScan(large, true);
        assertFiltersAtTheScan(last, false);
        assertRows(large, List.of(row(8L, true, 1L), row(9L, true, 2L)));
        assertRows(last, List.of(row(9L, true, 2L)));
    }

    @Test
    void aComputationThatCanFailSeesOnlyTheRowsThatTheJoinGives() {
        Plan plan = NUMBERS.join(NumberSource.scan(1, 3).select(col("n").plus(1).as("n")), on("n", "n"))
                .withColumn("ratio", Expressions.lit(6).dividedBy(col("n")))
                .filter(col("ratio").gt(2))
                .select("n");

        assertFiltersAtTheScan(plan, false);
        assertRows(plan, List.of(row(1L), row(2L)));
    }

    @Test
    void aFunctionThatIsNotDeterministicRunsOncePerRow() {
        AtomicLong calls = new AtomicLong();
        ScalarFunction next = ScalarFunction.named("next", Type.BIGINT, Type.BIGINT)
                .neverFails()
                .computedBy((in, row, out) -> out.setLong(0, calls.getAndIncrement()));
        Plan plan = NUMBERS.select(next.call(col("n")).as("ticket"))
                .filter(col("ticket").lt(3));

        assertThat(checked.rows(plan)).containsExactlyInAnyOrderElementsOf(NumberSource.rows(0, 3));
        assertThat(calls).hasValue(10);
    }

    @Test
    void aChainOfComputedColumnsDoesNotBlowAConditionUp() {
        Plan plan = NUMBERS.withColumn("x", col("n").gt(7));
        for (int i = 0; i < 60; i++) {
            plan = plan.withColumn("x", col("x").eq(col("x").isNotNull()));
        }

        assertThat(checked.rows(plan.filter(col("x")).select("n")))
                .containsExactlyInAnyOrderElementsOf(NumberSource.rows(8, 10));
    }
}
