package dev.anabranch.bench.random;

import dev.anabranch.QueryOptions;
import dev.anabranch.bench.harness.Dice;
import dev.anabranch.error.ErrorCategory;
import java.time.Duration;
import java.util.List;

/**
 * The options of a query on real threads.
 *
 * @param floor the memory in which it must finish
 * @param isBelowFloor whether its memory limit is so small that it may fail for want of memory
 */
public record RandomSettings(QueryOptions options, long floor, boolean isBelowFloor) {
    /** With this much memory for each lane, every random query must finish. */
    public static final long FLOOR_PER_LANE = 1 << 20;

    /** A query that takes this long counts as hung. */
    private static final Duration HANG = Duration.ofMinutes(1);

    /** A batch cannot spill, so a limit is drawn only with small batches, and larger ones raise the floor. */
    private static final int MOST_BATCH_ROWS_UNDER_A_LIMIT = 100;

    /** Queries of {@code large} tables mostly get a memory limit, and no batches or pages so small as to be slow. */
    public static RandomSettings draw(Dice dice, boolean large) {
        int lanes = dice.pick(List.of(1, 2, 3, 7));
        int batchRows = dice.pick(large ? List.of(17, 100, 1_000, 4_096) : List.of(1, 3, 17, 4_096));
        QueryOptions options = QueryOptions.defaults()
                .withDeadline(HANG)
                .withForcedLanes(lanes)
                .withBatchRows(batchRows)
                .withPageBytes(dice.pick(List.of(large ? 4_096 : 64, 65_536)))
                .withChannelDepth(dice.pick(List.of(1, 4)))
                .withFusionAfter(dice.oneIn(4) ? 0 : Long.MAX_VALUE);
        long floor = lanes * FLOOR_PER_LANE;
        if (large ? dice.oneIn(3) : !dice.oneIn(8)) {
            return new RandomSettings(
                    options, floor * Math.max(1, batchRows / MOST_BATCH_ROWS_UNDER_A_LIMIT / 4), false);
        }
        long limit = dice.oneIn(6) ? floor / dice.between(2, 16) : floor + floor * dice.below(5) / 4;
        return new RandomSettings(
                options.withMemoryLimit(limit).withBatchRows(Math.min(batchRows, MOST_BATCH_ROWS_UNDER_A_LIMIT)),
                floor,
                limit < floor);
    }

    /**
     * A budget to lower an engine's to while a query runs. That takes back only what can spill, so the query spills
     * however few its rows are, and yet may not fail.
     */
    public static long shrunkBudget(Dice dice, boolean large) {
        return large ? dice.between(1, 32) * (1L << 16) : dice.upTo(1 << 18);
    }

    /** Whether these settings may cause this failure. */
    public boolean explain(Throwable failure) {
        return isBelowFloor && Hazards.isOf(ErrorCategory.OUT_OF_MEMORY, failure);
    }
}
