package dev.anabranch.store;

import dev.anabranch.key.PlainWords;
import dev.anabranch.type.Ordering;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Tests rows of a batch against stored rows whose first columns are the same keys. NULL matches NULL. For one thread. */
public final class KeyMatcher {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private static final long CACHED_BYTES = 4 << 20;

    /** Keeps the JIT compiler from dropping reads that only fill the cache. */
    @SuppressWarnings("UnusedVariable")
    private int touched;

    private final PlainWords plain = new PlainWords();
    private int[] positions = Scratch.NO_INTS;
    private long[] stored = Scratch.NO_LONGS;

    /** Zero where a pair has matched so far. */
    private long[] differences = Scratch.NO_LONGS;

    /**
     * Compares row {@code rows[i]}, or {@code i}, of the keys with the stored row {@code addresses[i]}, for {@code count} pairs. The
     * result, valid until the next call, is zero at {@code i} where they match.
     */
    public long[] differences(Batch keys, int @Nullable [] rows, RowStore store, int[] addresses, int count) {
        differences = Scratch.atLeast(differences, count);
        Arrays.fill(differences, 0, count, 0);
        RowLayout layout = store.layout();
        for (int column = 0; column < keys.columnCount(); column++) {
            Vector key = keys.column(column);
            if (key.type().isBytes() && !key.mayHaveNulls()) {
                compareBytes(key, rows, store, addresses, count, column);
            } else if (!layout.type(column).isOneInteger() || !key.type().isOneInteger()) {
                for (int i = 0; i < count; i++) {
                    differences[i] |= matches(key, rows == null ? i : rows[i], store, addresses[i], column) ? 0 : 1;
                }
            } else {
                // A stored NULL's word is zero too.
                compareWords(plain.read(key, rows, 0, count), store, addresses, count, layout.word(column));
                if (layout.isNullable(column) || key.mayHaveNulls()) {
                    compareNulls(plain.nullMasks(), store, addresses, count, column);
                }
            }
        }

        return differences;
    }

    /** Fetches all stored references first, and then never branches on stored bytes, so that cache misses overlap. */
    private void compareBytes(
            Vector key, int @Nullable [] rows, RowStore store, int[] addresses, int count, int column) {
        stored = Scratch.atLeast(stored, count);
        store.readWords(addresses, 0, count, store.layout().word(column), stored, 0);
        if (store.bytes() > CACHED_BYTES) {
            fetchTexts(store, addresses, count);
        }
        positions = key.positions(rows, 0, count, positions);
        byte[] bytes = key.bytes();
        int[] offsets = key.storage().offsets();
        boolean isNullable = store.layout().isNullable(column);
        for (int i = 0; i < count; i++) {
            long reference = stored[i];
            int position = positions[i];
            int start = offsets[position];
            int length = offsets[position + 1] - start;
            differences[i] |= length != TextPages.length(reference)
                            || (isNullable && store.isNull(addresses[i], column))
                    ? 1
                    : difference(
                            bytes, start, store.textPage(addresses[i], reference), TextPages.start(reference), length);
        }
    }

    /** Touches both ends of each stored text. The loop is so short that many more cache misses overlap. */
    private void fetchTexts(RowStore store, int[] addresses, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            long reference = stored[i];
            if (TextPages.length(reference) > 0) {
                byte[] page = store.textPage(addresses[i], reference);
                int start = TextPages.start(reference);
                sum += page[start] + page[start + TextPages.length(reference) - 1];
            }
        }
        touched = sum;
    }

    private static long difference(byte[] a, int aStart, byte[] b, int bStart, int length) {
        if (length < Long.BYTES) {
            return Ordering.rank(a, aStart, aStart + length) ^ Ordering.rank(b, bStart, bStart + length);
        }
        int last = length - Long.BYTES;
        // Most keys need no loop: words may overlap.
        long difference = differenceAt(a, aStart, b, bStart, 0)
                | differenceAt(a, aStart, b, bStart, Math.min(Long.BYTES, last))
                | differenceAt(a, aStart, b, bStart, Math.min(2 * Long.BYTES, last))
                | differenceAt(a, aStart, b, bStart, last);
        for (int at = 3 * Long.BYTES; at < last; at += Long.BYTES) {
            difference |= differenceAt(a, aStart, b, bStart, at);
        }
        return difference;
    }

    private static long differenceAt(byte[] a, int aStart, byte[] b, int bStart, int at) {
        return (long) WORDS.get(a, aStart + at) ^ (long) WORDS.get(b, bStart + at);
    }

    /** Fetching in a loop of its own lets more cache misses overlap. */
    private void compareWords(long[] words, RowStore store, int[] addresses, int count, int word) {
        stored = Scratch.atLeast(stored, count);
        store.readWords(addresses, 0, count, word, stored, 0);
        for (int i = 0; i < count; i++) {
            differences[i] |= words[i] ^ stored[i];
        }
    }

    private void compareNulls(long[] nullMasks, RowStore store, int[] addresses, int count, int column) {
        int bit = store.layout().nullBit(column);
        long flag = bit < 0 ? 0 : 1;
        store.readWords(addresses, 0, count, Math.max(0, bit) / Long.SIZE, stored, 0);
        for (int i = 0; i < count; i++) {
            differences[i] |= nullMasks[i] ^ -((stored[i] >>> bit) & flag);
        }
    }

    private static boolean matches(Vector key, int row, RowStore store, int address, int column) {
        boolean isNull = key.isNull(row);
        return isNull == store.isNull(address, column) && (isNull || store.compare(address, column, key, row) == 0);
    }
}
