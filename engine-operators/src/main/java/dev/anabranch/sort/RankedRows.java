package dev.anabranch.sort;

import dev.anabranch.vector.Scratch;

/** Row numbers, a rank beside each, and as much room again to move them into. For one thread. */
final class RankedRows {
    static final int BYTES_PER_ROW = 2 * (Integer.BYTES + Long.BYTES);

    int[] rows = Scratch.NO_INTS;
    long[] ranks = Scratch.NO_LONGS;
    int[] movedRows = Scratch.NO_INTS;
    long[] movedRanks = Scratch.NO_LONGS;

    /** Lists this many rows in the order in which they lie. */
    void reset(int count) {
        if (rows.length < count) {
            int capacity = count + count / 8;
            rows = new int[capacity];
            ranks = new long[capacity];
            movedRows = new int[capacity];
            movedRanks = new long[capacity];
        }
        rows = Scratch.allRows(rows, count);
    }

    long retainedBytes() {
        return (long) BYTES_PER_ROW * rows.length;
    }

    /** The end of the stretch of equal ranks that starts at {@code from}. */
    int endOfTie(int from, int to) {
        long[] all = ranks;
        long rank = all[from];
        for (int i = from + 1; i < to; i++) {
            if (all[i] != rank) {
                return i;
            }
        }
        return to;
    }
}
