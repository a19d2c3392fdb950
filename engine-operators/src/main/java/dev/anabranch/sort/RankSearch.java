package dev.anabranch.sort;

import dev.anabranch.key.Buckets;
import dev.anabranch.vector.Scratch;
import java.util.Arrays;

/**
 * Finds where ranks fall among a few sorted ones: place {@code 2d} is just before the {@code d}th distinct one, and
 * {@code 2d + 1} is on it. A table over the leading bits answers most searches. For one thread.
 */
final class RankSearch {
    private static final int CELL_BITS_PER_RANK = 5;
    private static final int MAX_CELL_BITS = 14;

    private long[] distinct = Scratch.NO_LONGS;
    private int[] firstIndexes = Scratch.NO_INTS;
    private int[] firstOfCell = Scratch.NO_INTS;
    private int count;
    private int shift;

    /** Prepares to search these, of which there is at least one. */
    void among(long[] sorted, int from, int to) {
        distinct = Scratch.atLeast(distinct, to - from);
        firstIndexes = Scratch.atLeast(firstIndexes, to - from + 1);
        count = 0;
        for (int i = from; i < to; i++) {
            if (i == from || sorted[i] != sorted[i - 1]) {
                firstIndexes[count] = i;
                distinct[count++] = sorted[i];
            }
        }
        firstIndexes[count] = to;
        long span = distinct[count - 1] - distinct[0];
        int bits = Math.min(MAX_CELL_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(count) + CELL_BITS_PER_RANK);
        shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(span) - bits);
        int cells = (int) (span >>> shift) + 2;
        firstOfCell = Scratch.atLeast(firstOfCell, cells);
        Arrays.fill(firstOfCell, 0, cells, 0);
        for (int i = 0; i < count; i++) {
            firstOfCell[(int) ((distinct[i] - distinct[0]) >>> shift)]++;
        }
        Buckets.countsToStarts(firstOfCell, cells, 0);
    }

    int placeCount() {
        return 2 * count + 1;
    }

    /** Where the {@code d}th distinct rank first stands among the sorted ones, or their end. */
    int firstIndex(int d) {
        return firstIndexes[d];
    }

    /** Replaces ranks with their places. */
    void place(long[] ranks, int from, int to) {
        long[] sorted = distinct;
        int[] cells = firstOfCell;
        long min = sorted[0];
        long max = sorted[count - 1];
        for (int i = from; i < to; i++) {
            long rank = ranks[i];
            if (rank < min || rank > max) {
                ranks[i] = rank < min ? 0 : 2 * count;
                continue;
            }
            int cell = (int) ((rank - min) >>> shift);
            int next = cells[cell];
            if (sorted[next] < rank) {
                next = firstNotBelow(sorted, rank, next, cells[cell + 1]);
            }
            long difference = sorted[next] ^ rank;
            ranks[i] = 2L * next + 1 - ((difference | -difference) >>> 63);
        }
    }

    /** Searches between a lower rank and one that is not, with no branch on the ranks, which would be a coin toss. */
    private static int firstNotBelow(long[] sorted, long rank, int lower, int notLower) {
        int below = lower;
        for (int gap = notLower - lower; gap > 1; gap -= gap >>> 1) {
            long middle = sorted[below + (gap >>> 1)];
            long difference = middle - rank;
            long isBelow = (difference ^ ((middle ^ rank) & (difference ^ middle))) >> 63;
            below += (gap >>> 1) & (int) isBelow;
        }
        return below + 1;
    }
}
