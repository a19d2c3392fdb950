package dev.anabranch.join;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.sum;
import static dev.anabranch.support.CheckedEngine.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Engine;
import dev.anabranch.JoinKeys;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.QueryOptions;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.support.GeneratedSource;
import dev.anabranch.support.NumberSource;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HashJoinTest extends InnerJoinContract {
    @Override
    Plan join(Plan left, Plan right, JoinKeys keys) {
        return left.join(right, keys);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 1_000_003})
    void findsEveryRowOfATableThatManyLanesBuilt(long step) {
        Plan right = NumberSource.scan(16, 10_000).select(col("n").times(step).as("b"), col("n").as("id"));
        Plan left =
                NumberSource.scan(16, 10_000).select(col("n").times(2 * step).as("a"));
        assertThat(checked.rows(left.join(right, on("a", "b")).aggregate(count(), sum("id")), lanes(7)))
                .containsExactly(row(80_000L, 80_000L * 79_999));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRightInputThatOutgrowsMemoryIsAClearErrorAndTheNextQueryWorks(boolean limitsEngine) {
        use(Engine.builder().workers(2).memoryBudget(limitsEngine ? 4 << 20 : 1 << 30));
        QueryOptions options = limitsEngine ? lanes(3) : lanes(3).withMemoryLimit(4 << 20);
        GeneratedSource endless = NumberSource.endless();
        Plan small = NumberSource.scan(2, 5);

        try (Query query = engine().start(small.join(Plan.scan(endless), on("n", "n")), options)) {
            assertFails(ErrorCategory.OUT_OF_MEMORY, query::toList)
                    .hasMessageContainingAll(
                            limitsEngine ? "engine's memory budget" : "query's memory limit", "4194304", "hash join");
            assertThat(engine().memoryInUse()).isZero();
            assertThat(endless.openReaders()).isZero();
            assertThat(query.profile().toString()).containsPattern("hash join.*\\R.*memory \\d");
        }
        assertThat(checked.rows(small.join(small, on("n", "n")), options)).hasSize(10);
    }
}
