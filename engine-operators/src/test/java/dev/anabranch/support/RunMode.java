package dev.anabranch.support;

import dev.anabranch.QueryOptions;

/** Ways to run a plan, all of which must give the same answer. */
public enum RunMode {
    SERIAL(1, 4096, false),
    SERIAL_FUSED_ROW_BY_ROW(1, 1, true),
    TWO_LANES_SMALL_BATCHES(2, 7, false),
    THREE_LANES_ROW_BY_ROW(3, 1, false),
    SEVEN_LANES_FUSED(7, 64, true),
    MORE_LANES_THAN_SPLITS_FUSED(16, 4096, true);

    private final int lanes;
    private final int batchRows;
    private final boolean isFused;

    RunMode(int lanes, int batchRows, boolean isFused) {
        this.lanes = lanes;
        this.batchRows = batchRows;
        this.isFused = isFused;
    }

    public QueryOptions options() {
        return QueryOptions.defaults()
                .withForcedLanes(lanes)
                .withBatchRows(batchRows)
                .withFusionAfter(isFused ? 0 : Long.MAX_VALUE);
    }
}
