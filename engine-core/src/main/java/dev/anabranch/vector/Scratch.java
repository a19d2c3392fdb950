package dev.anabranch.vector;

import java.util.Arrays;

/** Working arrays that start empty and grow with the batches seen, so that a tiny query allocates little. */
@SuppressWarnings("MutablePublicArray") // They are empty.
public final class Scratch {
    public static final int[] NO_INTS = {};
    public static final long[] NO_LONGS = {};

    private Scratch() {}

    /** The array, or a longer copy of it. */
    public static int[] atLeast(int[] array, int length) {
        return array.length >= length ? array : Arrays.copyOf(array, grown(array.length, length));
    }

    /** The array, or a longer copy of it. */
    public static long[] atLeast(long[] array, int length) {
        return array.length >= length ? array : Arrays.copyOf(array, grown(array.length, length));
    }

    /** An array that starts 0, 1, 2 and so on up to {@code count - 1}; the given one if it is long enough. */
    public static int[] allRows(int[] array, int count) {
        int[] rows = atLeast(array, count);
        for (int i = 0; i < count; i++) {
            rows[i] = i;
        }
        return rows;
    }

    static int grown(int length, int needed) {
        return Math.max(needed, 2 * length);
    }
}
