package dev.anabranch.key;

import dev.anabranch.vector.Scratch;
import java.util.Arrays;

/** Lists the rows of a batch bucket by bucket, keeping their order within each. For one thread. */
public final class Buckets {
    private final int[] ends;
    private int[] bucketOfRow = Scratch.NO_INTS;
    private int[] rows = Scratch.NO_INTS;

    public Buckets(int bucketCount) {
        ends = new int[bucketCount];
    }

    /** Spreads rows evenly by the high bits of their hashes. */
    public void fillByHash(long[] hashes, int count) {
        bucketOfRow = Scratch.atLeast(bucketOfRow, count);
        chooseByHash(hashes, count, ends.length, bucketOfRow);
        fill(bucketOfRow, count);
    }

    /** Writes the bucket that {@link #fillByHash} would choose for each row. */
    public static void chooseByHash(long[] hashes, int count, long bucketCount, int[] buckets) {
        for (int row = 0; row < count; row++) {
            buckets[row] = (int) (((hashes[row] >>> 32) * bucketCount) >>> 32);
        }
    }

    public void fill(int[] buckets, int count) {
        rows = Scratch.atLeast(rows, count);
        int[] listed = rows;
        int[] next = ends;
        Arrays.fill(next, 0);
        for (int row = 0; row < count; row++) {
            next[buckets[row]]++;
        }
        countsToStarts(next, next.length, 0);
        for (int row = 0; row < count; row++) {
            listed[next[buckets[row]]++] = row;
        }
    }

    /** Turns the sizes of buckets into where each starts, if the first starts at {@code first}. */
    public static void countsToStarts(int[] counts, int bucketCount, int first) {
        for (int bucket = 0, start = first; bucket < bucketCount; bucket++) {
            int size = counts[bucket];
            counts[bucket] = start;
            start += size;
        }
    }

    /** The row numbers, of which each bucket has those from its start to its end. */
    public int[] rows() {
        return rows;
    }

    public int rowCount() {
        return ends[ends.length - 1];
    }

    public int start(int bucket) {
        return bucket == 0 ? 0 : ends[bucket - 1];
    }

    public int end(int bucket) {
        return ends[bucket];
    }
}
