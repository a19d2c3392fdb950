package dev.anabranch.join;

import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Vector;
import java.util.Objects;

/** Tells the rows of a batch that can match from those that cannot, because a key is NULL. For one thread. */
final class KeyedRows {
    private final int[] strictKeys;
    private int[] rows = Scratch.NO_INTS;

    /** All zero between calls. */
    private int[] isKeyed = Scratch.NO_INTS;

    KeyedRows(JoinSpec spec) {
        strictKeys = spec.strictKeys();
    }

    /** Lists the rows that can match, of a batch that starts with the keys, and returns how many there are. */
    int find(Batch keys) {
        int count = keys.rowCount();
        boolean isListed = false;
        for (int key : strictKeys) {
            if (keys.column(key).mayHaveNulls()) {
                count = isListed ? dropNulls(keys.column(key), rows, count) : listPresent(keys.column(key), count);
                isListed = true;
            }
        }
        return count;
    }

    private int listPresent(Vector key, int count) {
        if (!key.isFlat()) {
            rows = Scratch.allRows(rows, count);
            return dropNulls(key, rows, count);
        }
        rows = Scratch.atLeast(rows, count);
        int[] listed = rows;
        boolean[] nulls = Objects.requireNonNull(key.storage().nulls());
        int kept = 0;
        for (int row = 0, offset = key.offset(); row < count; row++) {
            listed[kept] = row;
            kept += nulls[offset + row] ? 0 : 1;
        }
        return kept;
    }

    /** The list that {@link #find} made, unless it found every row. */
    int[] rows() {
        return rows;
    }

    /** Lists the other rows instead, and returns how many there are. */
    int findOthers(Batch keys) {
        int keyed = find(keys);
        if (keyed == keys.rowCount()) {
            return 0;
        }
        isKeyed = Scratch.atLeast(isKeyed, keys.rowCount());
        for (int i = 0; i < keyed; i++) {
            isKeyed[rows[i]] = 1;
        }
        int count = 0;
        for (int row = 0; row < keys.rowCount(); row++) {
            rows[count] = row;
            count += 1 - isKeyed[row];
            isKeyed[row] = 0;
        }
        return count;
    }

    boolean hasNull(Batch keys, int row) {
        for (int key : strictKeys) {
            if (keys.column(key).isNull(row)) {
                return true;
            }
        }
        return false;
    }

    /** Removes from a list the rows whose key is NULL, and returns how many are left. */
    private static int dropNulls(Vector key, int[] rows, int count) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            rows[kept] = row;
            kept += key.isNull(row) ? 0 : 1;
        }
        return kept;
    }
}
