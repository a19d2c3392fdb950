package dev.anabranch.key;

import dev.anabranch.error.QueryException;
import dev.anabranch.type.Int128;
import dev.anabranch.type.Ordering;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Form;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Vector;
import java.util.List;

/**
 * An order of rows, bound to a schema. Most comparisons need only a row's <em>prefix</em>: one {@code long} that
 * orders rows as their first key does, except that it may tie where the key does not. Immutable.
 */
public final class RowOrder {
    private final SortKey[] keys;
    private final int[] columns;
    private final Type leadingType;

    public RowOrder(Schema schema, List<SortKey> keys) {
        if (keys.isEmpty()) {
            throw QueryException.invalidPlan("an order needs at least one key");
        }
        this.keys = keys.toArray(SortKey[]::new);
        columns = schema.indexesOf(SortKey.columnsOf(keys));
        leadingType = schema.column(columns[0]).type();
    }

    public int keyCount() {
        return keys.length;
    }

    public SortKey key(int index) {
        return keys[index];
    }

    public int column(int keyIndex) {
        return columns[keyIndex];
    }

    /** The prefix of each row, in {@code reusable} if that is long enough. */
    public long[] prefixes(Batch batch, long[] reusable) {
        int count = batch.rowCount();
        long[] prefixes = Scratch.atLeast(reusable, count);
        Vector key = batch.column(columns[0]);
        if (leadingType.isBytes() || leadingType.isDouble() || key.storage().form() == Form.INT128) {
            for (int row = 0; row < count; row++) {
                prefixes[row] = rank(key, row);
            }
        } else {
            key.readLongs(count, prefixes);
        }
        if (keys[0].descending()) {
            for (int row = 0; row < count; row++) {
                prefixes[row] = ~prefixes[row];
            }
        }
        if (key.mayHaveNulls()) {
            long ofNull = keys[0].nullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE;
            for (int row = 0; row < count; row++) {
                prefixes[row] = key.isNull(row) ? ofNull : prefixes[row];
            }
        }
        return prefixes;
    }

    private long rank(Vector key, int row) {
        if (leadingType.isBytes()) {
            return Ordering.rank(key.bytes(), key.start(row), key.end(row));
        } else if (leadingType.isDouble()) {
            return Ordering.rank(key.getDouble(row));
        }
        long high = key.getHigh(row);
        long low = key.getLong(row);
        return Int128.fitsLong(high, low) ? low : high < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    }

    /** Whether rows that share this prefix are known to tie. The extremes also stand for NULLs and wide values. */
    public boolean settles(long prefix) {
        return keys.length == 1 && prefix != Long.MIN_VALUE && prefix != Long.MAX_VALUE && !leadingType.isBytes();
    }

    /** Compares two rows whose prefixes are known. */
    public int compare(long aPrefix, Batch a, int aRow, long bPrefix, Batch b, int bRow) {
        return compare(aPrefix, a, aRow, this, bPrefix, b, bRow);
    }

    /** The same, for a second row whose keys lie where {@code bOrder} says. */
    public int compare(long aPrefix, Batch a, int aRow, RowOrder bOrder, long bPrefix, Batch b, int bRow) {
        if (aPrefix != bPrefix) {
            return aPrefix < bPrefix ? -1 : 1;
        }
        return settles(aPrefix) ? 0 : compare(a, aRow, bOrder, b, bRow);
    }

    /** Compares a row with one whose keys lie where {@code bOrder} says. NULLs tie with each other. */
    public int compare(Batch a, int aRow, RowOrder bOrder, Batch b, int bRow) {
        for (int i = 0; i < keys.length; i++) {
            Vector left = a.column(columns[i]);
            Vector right = b.column(bOrder.columns[i]);
            boolean leftNull = left.isNull(aRow);
            if (leftNull != right.isNull(bRow)) {
                return leftNull == keys[i].nullsFirst() ? -1 : 1;
            }
            int result = leftNull ? 0 : left.compare(aRow, right, bRow);
            if (result != 0) {
                return keys[i].descending() ? -result : result;
            }
        }
        return 0;
    }
}
