package dev.anabranch.key;

import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Copies values of one word into plain arrays, on which loops need no branch for NULLs. The arrays are valid until the
 * next read, and the reader may change them. For one thread.
 */
public final class PlainWords {
    private long[] words = Scratch.NO_LONGS;
    private long[] nullMasks = Scratch.NO_LONGS;
    private int[] positions = Scratch.NO_INTS;
    private boolean hasMasks;
    private int size;

    /** The words of the rows that {@link Vector#readLongs} would read, with zero for a NULL. */
    public long[] read(Vector values, int @Nullable [] rows, int from, int count) {
        words = Scratch.atLeast(words, count);
        size = count;
        values.readLongs(rows, from, count, words, 0);
        boolean[] nulls = values.storage().nulls();
        hasMasks = nulls != null;
        if (nulls != null) {
            nullMasks = Scratch.atLeast(nullMasks, count);
            positions = values.positions(rows, from, count, positions);
            maskNulls(nulls, positions, count, words, nullMasks);
        }
        return words;
    }

    private static void maskNulls(boolean[] nulls, int[] positions, int count, long[] words, long[] masks) {
        for (int i = 0; i < count; i++) {
            long mask = -(long) (nulls[positions[i]] ? 1 : 0);
            masks[i] = mask;
            words[i] &= ~mask;
        }
    }

    /** For each row that was read, all ones if it is NULL and otherwise zero. */
    public long[] nullMasks() {
        if (!hasMasks) {
            nullMasks = Scratch.atLeast(nullMasks, size);
            Arrays.fill(nullMasks, 0, size, 0);
        }
        return nullMasks;
    }
}
