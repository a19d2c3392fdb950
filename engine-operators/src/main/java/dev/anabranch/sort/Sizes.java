package dev.anabranch.sort;

import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.operator.OperatorContext;

/**
 * How large a sort makes things, given the memory that its query can count on just now. The <em>weight</em> of some
 * rows is the memory that it takes to sort them.
 *
 * @param chunkWeight the most that a lane works on at once
 * @param openPagesBytes what the part-filled pages of one division may take
 */
public record Sizes(int chunkWeight, long openPagesBytes) {
    private static final int MIN_CHUNK_WEIGHT = 16 << 10;

    /** About a millisecond of work, in cache. */
    private static final int MAX_CHUNK_WEIGHT = 2 << 20;

    private static final int CHUNK_WEIGHT_PER_BATCH_ROW = 512;
    private static final int CHUNKS_PER_SHARE = 16;
    private static final int DIVISIONS_PER_SHARE = 4;
    private static final int MIN_PAGE_BYTES = 4 << 10;
    private static final int MAX_PARTS = 1_024;

    /** Below this, a fragment's columns cost more to start than to copy. */
    private static final int LEAST_WEIGHT_PER_COLUMN = 256;

    /** Wide rows get chunks up to so many times as heavy, since otherwise a pass divides them into few parts. */
    private static final int MOST_WIDENING = 4;

    private static final int COLUMNS_PER_WIDENING = 32;

    /** For one of several sorts that work side by side, with this many lanes among them. */
    static Sizes of(OperatorContext context, int columns, int sorts, int lanes) {
        long share = context.memory().share();
        long wanted = Math.min(MAX_CHUNK_WEIGHT, (long) CHUNK_WEIGHT_PER_BATCH_ROW * context.batchRows())
                * Math.clamp(columns / COLUMNS_PER_WIDENING, 1, MOST_WIDENING);
        return new Sizes(
                (int) Math.max(MIN_CHUNK_WEIGHT, Math.min(wanted, share / CHUNKS_PER_SHARE / lanes)),
                share / DIVISIONS_PER_SHARE / sorts);
    }

    static long weight(long rowCount, long plainBytes) {
        return plainBytes + RankedRows.BYTES_PER_ROW * rowCount;
    }

    /** What a division aims at. Few parts come out three times as heavy, and so have to be divided again. */
    int rangeWeight() {
        return chunkWeight / 3;
    }

    int pageBytes() {
        return Math.clamp(Integer.highestOneBit(chunkWeight / 8), MIN_PAGE_BYTES, MemoryAccount.PAGE_BYTES);
    }

    int pageWeight() {
        return chunkWeight / 2;
    }

    /** Small enough to leave little of a page unused, unless that would leave too few rows of many columns. */
    int fragmentBytes(int columns) {
        return (int) Math.max(pageBytes() / 4, Math.min(pageBytes(), (long) LEAST_WEIGHT_PER_COLUMN * columns));
    }

    /** The most parts into which one pass divides rows of this many columns and this average weight. */
    int mostParts(int columns, long rowWeight) {
        long byFragments = chunkWeight / Math.max((long) LEAST_WEIGHT_PER_COLUMN * columns, 2 * rowWeight);
        return Math.clamp(Math.min(byFragments, openPagesBytes / pageBytes()), 2, MAX_PARTS);
    }
}
