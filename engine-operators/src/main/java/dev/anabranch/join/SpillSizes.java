package dev.anabranch.join;

import dev.anabranch.memory.MemoryAccount;

/** How much memory one lane of a join that spills may use, and for what. It follows the query's share as that changes. */
record SpillSizes(MemoryAccount memory, int laneCount) {
    /** Past this, a table would come near the limits of a store and an index. */
    static final long MAX_TABLE_BYTES = 12L << 30;

    private static final int MIN_FAN_OUT = 8;
    private static final int MAX_FAN_OUT = 128;
    private static final int MIN_PAGE_BYTES = 1 << 10;
    private static final int GOOD_PAGE_BYTES = 48 << 10;

    /** The most for tables that cannot be evicted. */
    static long mostPinned(long share) {
        return Math.min(MAX_TABLE_BYTES, share / 4);
    }

    long tableBytes() {
        return Math.max(MIN_FAN_OUT * MIN_PAGE_BYTES, mostPinned(memory.share()) / laneCount);
    }

    /** How many streams of pages can be written or merged at once. */
    int fanOut() {
        return Math.clamp(bufferBytes() / GOOD_PAGE_BYTES, MIN_FAN_OUT, MAX_FAN_OUT);
    }

    /** The fan-out that should cut this many bytes of table into parts that fit. */
    int fanOutFor(long bytes) {
        return (int) Math.max(MIN_FAN_OUT, Math.min(fanOut(), 2 * bytes / tableBytes() + 1));
    }

    int pageBytes(int streams) {
        return Math.clamp(bufferBytes() / streams, MIN_PAGE_BYTES, MemoryAccount.PAGE_BYTES);
    }

    /** For pages that are being filled or read. Their arrays may take twice this. */
    private long bufferBytes() {
        return tableBytes() / 2;
    }
}
