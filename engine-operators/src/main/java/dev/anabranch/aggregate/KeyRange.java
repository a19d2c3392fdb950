package dev.anabranch.aggregate;

import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Vector;
import org.agrona.BitUtil;

/** A range, of a power of two, that holds every value that an integer key has had, until none is small enough. */
final class KeyRange {
    private final int mostValues;
    private long[] words = Scratch.NO_LONGS;
    private long lowest = Long.MAX_VALUE;
    private long highest = Long.MIN_VALUE;
    private long min;
    private int count;
    private boolean isTooWide;

    KeyRange(int mostValues) {
        this.mostValues = mostValues;
    }

    /** The first value. Like all arithmetic on the range, it may have wrapped around. */
    long min() {
        return min;
    }

    int count() {
        return count;
    }

    /** Widens the range, if need be, to hold these rows; false if it would be too wide. */
    boolean cover(Vector key, int rows) {
        if (!isTooWide) {
            words = Scratch.atLeast(words, rows);
            key.readLongs(rows, words);
            if (count == 0 || (distances(words, rows, min) & -count) != 0) {
                widen(rows);
            }
        }
        return !isTooWide;
    }

    private static long distances(long[] words, int rows, long min) {
        long bits = 0;
        for (int row = 0; row < rows; row++) {
            bits |= words[row] - min;
        }
        return bits;
    }

    /** It leaves room on both sides and at least doubles, so that it seldom changes. */
    private void widen(int rows) {
        for (int row = 0; row < rows; row++) {
            lowest = Math.min(lowest, words[row]);
            highest = Math.max(highest, words[row]);
        }
        long span = highest - lowest;
        isTooWide = span < 0 || span >= mostValues || count >= mostValues;
        if (!isTooWide) {
            count = Math.max(2 * count, BitUtil.findNextPositivePowerOfTwo((int) (span + span / 16 + 1)));
            min = lowest - (count - 1 - span) / 2;
        }
    }
}
