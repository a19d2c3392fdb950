package dev.anabranch.aggregate;

import dev.anabranch.memory.MemoryAccount;

/** How much of the query's share of memory each part of an aggregate takes. The answers change with that share. */
record Sizes(MemoryAccount memory) {
    /** A lane may always stage this much uncharged, so that even a tiny budget does not mean tiny pages on disk. */
    static final long FREE_STAGING_BYTES = 256 << 10;

    /** The busy part of a table of about this size stays in the cache. */
    static final long CACHED_TABLE_BYTES = 2 << 20;

    static final int MOST_PARTITIONS = 256;

    private static final long MOST_STAGING_BYTES = 1 << 20;
    private static final long MOST_TABLE_BYTES = 16 << 20;
    private static final long LEAST_TABLE_BYTES = 16 << 10;
    private static final int FEWEST_PARTITIONS = 4;

    /** All lanes' tables together take an eighth. */
    long tableBytes(int lanes) {
        return Math.clamp(memory.share() / 8 / lanes, LEAST_TABLE_BYTES, MOST_TABLE_BYTES);
    }

    /** How many lanes can have a table, which may grow to a few times its bound before it is seen to be full. */
    int affordableLanes() {
        return Math.clamp(memory.share() / 16 / LEAST_TABLE_BYTES, 1, Integer.MAX_VALUE);
    }

    long stagingBytes(int lanes) {
        return Math.clamp(memory.share() / 16 / lanes, FREE_STAGING_BYTES, MOST_STAGING_BYTES);
    }

    /** A power of two: about as many as are wanted, if a quarter has room for half a page for each. */
    int partitionCount(long wanted) {
        long affordable = memory.share() / 4 / (MemoryAccount.PAGE_BYTES / 2);
        return Integer.highestOneBit(Math.clamp(Math.min(wanted, affordable), FEWEST_PARTITIONS, MOST_PARTITIONS));
    }

    int pageBytes(int partitions) {
        return (int) Math.min(MemoryAccount.PAGE_BYTES, memory.share() / 4 / partitions);
    }

    /** The most unpacked bytes that are put on a page at once. */
    long fragmentBytes() {
        return Math.clamp(memory.share() / 2, LEAST_TABLE_BYTES, MemoryAccount.PAGE_BYTES);
    }
}
