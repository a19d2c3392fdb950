package dev.anabranch.sort;

import dev.anabranch.store.RowLayout;
import dev.anabranch.store.RowStore;
import dev.anabranch.type.Ordering;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import java.util.Arrays;
import java.util.List;

/**
 * Reads the sort keys of stored rows as sequences of {@linkplain Ordering ranks}, in which rows compare as they do in
 * the order. At depth 0 a nullable key says whether it is NULL; its value takes one rank or more from depth 1.
 * Immutable.
 */
public final class KeyRanks {
    private final RowLayout layout;
    private final SortKey[] keys;
    private final int[] columns;
    private final Type[] types;

    public KeyRanks(RowLayout layout, List<SortKey> keys) {
        this.layout = layout;
        this.keys = keys.toArray(SortKey[]::new);
        columns = layout.schema().indexesOf(SortKey.columnsOf(keys));
        types = Arrays.stream(columns).mapToObj(layout::type).toArray(Type[]::new);
    }

    public int keyCount() {
        return keys.length;
    }

    /** The depth of a key's first rank. */
    int firstDepth(int key) {
        return key < keys.length && layout.isNullable(columns[key]) ? 0 : 1;
    }

    /** Whether rows that tie at this depth of this key have no rank left. */
    boolean isLast(int key, int depth) {
        return key == keys.length - 1 && isLastOfKey(key, depth);
    }

    private boolean isLastOfKey(int key, int depth) {
        return !types[key].isBytes() && depth == (types[key].isWide() ? 2 : 1);
    }

    /** Whether a key that has this rank has another after it. */
    boolean continues(int key, int depth, long rank) {
        if (depth == 0) {
            return rank == 0;
        }
        return types[key].isBytes() ? Ordering.continues(rank ^ flip(key)) : !isLastOfKey(key, depth);
    }

    private long flip(int key) {
        return keys[key].descending() ? -1 : 0;
    }

    private long rank(RowStore store, int address, int key, int depth) {
        int column = columns[key];
        Type type = types[key];
        if (depth == 0) {
            return !store.isNull(address, column) ? 0 : keys[key].nullsFirst() ? -1 : 1;
        } else if (type.isBytes()) {
            return store.rankOfBytes(address, column, (depth - 1) * Ordering.BYTES_PER_RANK) ^ flip(key);
        }
        // A wide decimal is ranked by its high word and then by its low word, which is unsigned.
        long word = store.word(address, layout.word(column) + (type.isWide() && depth == 1 ? 1 : 0));
        return (type.isDouble() ? Ordering.rankOfBits(word) : depth == 2 ? word ^ Long.MIN_VALUE : word) ^ flip(key);
    }

    /** Puts the rank of each row from {@code from} to {@code to} in the same place of {@code out}. */
    void load(RowStore store, int key, int depth, int[] addresses, int from, int to, long[] out) {
        if (depth == 0 || !types[key].isOneInteger()) {
            for (int i = from; i < to; i++) {
                out[i] = rank(store, addresses[i], key, depth);
            }
            return;
        }
        store.readWords(addresses, from, to - from, layout.word(columns[key]), out, from);
        if (keys[key].descending()) {
            for (int i = from; i < to; i++) {
                out[i] = ~out[i];
            }
        }
    }

    /** Compares two rows by one key. */
    public int compare(RowStore store, int key, int address, int otherAddress) {
        for (int depth = firstDepth(key); ; depth++) {
            long rank = rank(store, address, key, depth);
            int result = Long.compare(rank, rank(store, otherAddress, key, depth));
            if (result != 0 || !continues(key, depth, rank)) {
                return result;
            }
        }
    }

    /** Sets bit {@code i} if the rows {@code i} and {@code i + 1} of {@code count} differ in a key. */
    public void markChanges(RowStore store, int key, int[] addresses, int count, long[] scratch, long[] bits) {
        int depth = firstDepth(key);
        boolean settles = isLastOfKey(key, depth);
        load(store, key, depth, addresses, 0, count, scratch);
        for (int i = 0; i < count - 1; i++) {
            if (scratch[i] != scratch[i + 1]
                    || (!settles && compare(store, key, addresses[i], addresses[i + 1]) != 0)) {
                bits[i >>> 6] |= 1L << i;
            }
        }
    }
}
