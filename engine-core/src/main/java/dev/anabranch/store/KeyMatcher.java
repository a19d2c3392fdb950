package dev.anabranch.store;

import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Vector;
import java.util.Arrays;

/** Tests rows of a batch against stored rows whose first columns are the same keys. NULL matches NULL. For one thread. */
public final class KeyMatcher {
    private long[] words = Scratch.NO_LONGS;

    /** Zero where a pair has matched so far. */
    private long[] differences = Scratch.NO_LONGS;

    /**
     * Compares row {@code rows[i]} of the keys with the stored row {@code addresses[i]}, for {@code count} pairs. The
     * result, valid until the next call, is zero at {@code i} where they match.
     */
    public long[] differences(Batch keys, int[] rows, RowStore store, int[] addresses, int count) {
        differences = Scratch.atLeast(differences, count);
        Arrays.fill(differences, 0, count, 0);
        RowLayout layout = store.layout();
        for (int column = 0; column < keys.columnCount(); column++) {
            Vector key = keys.column(column);
            if (!layout.type(column).isOneInteger() || !key.type().isOneInteger() || key.mayHaveNulls()) {
                for (int i = 0; i < count; i++) {
                    differences[i] |= matches(key, rows[i], store, addresses[i], column) ? 0 : 1;
                }
            } else {
                words = Scratch.atLeast(words, count);
                key.readLongs(rows, 0, count, words, 0);
                compareWords(store.pages(), addresses, count, layout.word(column));
                for (int i = 0; layout.isNullable(column) && i < count; i++) {
                    differences[i] |= store.isNull(addresses[i], column) ? 1 : 0;
                }
            }
        }
        return differences;
    }

    private void compareWords(long[][] pages, int[] addresses, int count, int word) {
        long[] keys = words;
        long[] out = differences;
        for (int i = 0; i < count; i++) {
            int address = addresses[i];
            out[i] |= keys[i] ^ pages[Address.page(address)][Address.word(address) + word];
        }
    }

    private static boolean matches(Vector key, int row, RowStore store, int address, int column) {
        boolean isNull = key.isNull(row);
        return isNull == store.isNull(address, column) && (isNull || store.compare(address, column, key, row) == 0);
    }
}
