package dev.anabranch.join;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.sum;
import static dev.anabranch.support.CheckedEngine.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.JoinKeys;
import dev.anabranch.Plan;
import dev.anabranch.QueryOptions;
import dev.anabranch.support.GeneratedSource;
import dev.anabranch.support.NumberSource;
import dev.anabranch.type.Hashing;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HashJoinTest extends InnerJoinContract {
    @Override
    Plan join(Plan left, Plan right, JoinKeys keys) {
        return left.join(right, keys);
    }

    /** The first keys differ only in their high bits; the second would all share a slot if the seed were zero. */
    @Test
    void keysChosenToCollideTakeLinearTime() {
        long golden = 0x9E3779B97F4A7C15L;
        long inverse = BigInteger.valueOf(golden)
                .modInverse(BigInteger.ONE.shiftLeft(Long.SIZE))
                .longValue();
        LongUnaryOperator unmix = word -> (word ^ (word >>> 32)) * inverse;
        LongUnaryOperator hashingTo = unmix.andThen(unmix);
        assertThat(Hashing.ofWord(0, hashingTo.applyAsLong(12_345))).isEqualTo(12_345);

        for (LongUnaryOperator key : List.of(n -> n << 40, hashingTo)) {
            Plan keys = Plan.scan(new GeneratedSource(
                    NumberSource.SCHEMA, 4, 100_000, (n, row) -> row.setLong(0, key.applyAsLong(n))));
            QueryOptions options = lanes(2).withDeadline(Duration.ofSeconds(30));
            assertThat(checked.rows(keys.join(keys, on("n", "n")).aggregate(count()), options))
                    .containsExactly(row(400_000L));
        }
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
