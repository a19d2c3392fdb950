package dev.anabranch.join;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.sum;
import static dev.anabranch.support.CheckedEngine.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.JoinKeys;
import dev.anabranch.Plan;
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
}
