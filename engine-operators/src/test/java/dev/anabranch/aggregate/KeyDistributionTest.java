package dev.anabranch.aggregate;

import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.sum;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.GeneratedSource;
import dev.anabranch.type.Column;
import dev.anabranch.type.Hashing;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Keys that lead an input lane to index, keep, grow, flush or bypass its table. */
class KeyDistributionTest extends EngineFixture {
    private static final int ROWS = 400_000;

    enum Keys {
        SKEWED(n -> 7_919 * (long) Math.pow(1e6, uniform(n))),
        MORE_THAN_THE_CACHE_HOLDS(n -> 7_919 * (long) (90_000 * uniform(n))),
        ALL_DIFFERENT(n -> 7_919 * n),
        DRIFTING(n -> 7_919 * (n / 4 + (long) (500 * uniform(n)))),
        IN_RUNS(n -> n / 3),
        DENSE(n -> (long) (50_000 * uniform(n)) - 20_000),
        DENSE_AND_WIDENING(n -> (long) ((double) n * (uniform(n) - 0.5) / 4)),
        DENSE_WITH_ONE_OUTLIER(n -> n == ROWS / 2 ? 1L << 40 : n % 1_000),
        AT_THE_TOP(n -> Long.MAX_VALUE - n % 1_100),
        AT_THE_BOTTOM(n -> Long.MIN_VALUE + n % 1_100),
        AT_BOTH_ENDS(n -> n < ROWS / 2 ? Long.MAX_VALUE - n % 1_100 : Long.MIN_VALUE + n % 1_100);

        @SuppressWarnings("ImmutableEnumChecker") // They have no state.
        private final LongUnaryOperator ofRow;

        Keys(LongUnaryOperator ofRow) {
            this.ofRow = ofRow;
        }
    }

    private static double uniform(long n) {
        return (double) (Hashing.ofWord(1, n) >>> 11) / 0x1p53;
    }

    @ParameterizedTest
    @EnumSource
    void eachGroupComesOnceWithAllItsRows(Keys keys) {
        Schema schema = Schema.of(
                Column.notNull("half", Type.INT), Column.notNull("k", Type.BIGINT), Column.notNull("n", Type.BIGINT));
        Plan plan = Plan.scan(new GeneratedSource(schema, 1, ROWS, (n, row) -> {
                    long key = keys.ofRow.applyAsLong(n);
                    row.setLong(0, key & 1).setLong(1, key).setLong(2, n);
                }))
                .groupBy("half", "k")
                .aggregate(sum("n"), count());
        Map<Long, LongSummaryStatistics> expected = LongStream.range(0, ROWS)
                .boxed()
                .collect(Collectors.groupingBy(keys.ofRow::applyAsLong, Collectors.summarizingLong(n -> n)));

        try (Query query = engine().start(plan, lanes(1))) {
            for (Batch batch : query.batches()) {
                for (int row = 0; row < batch.rowCount(); row++) {
                    LongSummaryStatistics group =
                            expected.remove(batch.column(1).getLong(row));
                    if (group == null
                            || group.getSum() != batch.column(2).getLong(row)
                            || group.getCount() != batch.column(3).getLong(row)) {
                        throw new AssertionError(
                                "wrong or repeated: key " + batch.column(1).getLong(row));
                    }
                }
            }
        }
        assertThat(expected).isEmpty();
    }
}
