package dev.anabranch.sort;

import dev.anabranch.type.Ordering;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the sort keys of buffered rows as sequences of {@linkplain Ordering ranks}, in which rows compare as they do in
 * the order. At depth 0 a nullable key says whether it is NULL; its value takes one rank or more from depth 1. A byte
 * string has a rank at every depth, which leaves out one byte fewer than that.
 * Immutable.
 */
public final class KeyRanks {
    private static final int WORTH_SKIPPING = 4;

    private final SortKey[] keys;
    private final int[] columns;
    private final Type[] types;
    private final boolean[] isNullable;

    public KeyRanks(Schema schema, List<SortKey> keys) {
        this.keys = keys.toArray(SortKey[]::new);
        columns = schema.indexesOf(SortKey.columnsOf(keys));
        types = new Type[columns.length];
        isNullable = new boolean[columns.length];
        for (int key = 0; key < columns.length; key++) {
            types[key] = schema.column(columns[key]).type();
            isNullable[key] = schema.column(columns[key]).isNullable();
        }
    }

    public int keyCount() {
        return keys.length;
    }

    /** The depth of a key's first rank. */
    int firstDepth(int key) {
        return key < keys.length && isNullable[key] ? 0 : 1;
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

    /** The depth of the rank that follows one that {@link #continues}. */
    int nextDepth(int key, int depth) {
        return depth > 0 && types[key].isBytes() ? depth + Ordering.BYTES_PER_RANK : depth + 1;
    }

    /**
     * The depth past the bytes that some listed rows share with a model row, given that they tie with it before {@code
     * depth}. It looks no further than {@code most}, and gives up once there is too little to gain.
     */
    int skipShared(Batch model, int modelRow, Batch batch, int key, int depth, int most, int[] rows, int from, int to) {
        if (depth == 0 || !types[key].isBytes()) {
            return depth;
        }
        Vector first = model.column(columns[key]);
        byte[] shared = first.bytes();
        int start = first.start(modelRow) + depth - 1;
        int length = Math.min(first.end(modelRow) - start, most - depth);
        byte[] bytes = batch.column(columns[key]).bytes();
        int[] offsets = batch.column(columns[key]).storage().offsets();
        for (int i = from; i < to && length >= WORTH_SKIPPING; i++) {
            int at = offsets[rows[i]] + depth - 1;
            int end = at + Math.min(length, offsets[rows[i] + 1] - at);
            int mismatch = Arrays.mismatch(shared, start, start + length, bytes, at, end);
            length = mismatch < 0 ? length : mismatch;
        }
        return length >= WORTH_SKIPPING ? depth + length : depth;
    }

    private long flip(int key) {
        return keys[key].descending() ? -1 : 0;
    }

    /** Puts the rank of each listed row from {@code from} to {@code to} in the same place of {@code out}. */
    void load(Batch batch, int key, int depth, int[] rows, int from, int to, long[] out) {
        Vector column = batch.column(columns[key]);
        if (depth == 0) {
            loadNulls(column.storage().nulls(), keys[key].nullsFirst() ? -1 : 1, rows, from, to, out);
            return;
        } else if (types[key].isBytes()) {
            loadText(column, depth - 1, rows, from, to, out);
        } else if (types[key].isWide()) {
            // The high word, and then the low word, which is unsigned.
            for (int i = from; i < to; i++) {
                out[i] = depth == 1 ? column.getHigh(rows[i]) : column.getLong(rows[i]) ^ Long.MIN_VALUE;
            }
        } else {
            column.readLongs(rows, from, to - from, out, from);
        }
        if (types[key].isDouble()) {
            for (int i = from; i < to; i++) {
                out[i] = Ordering.rankOfBits(out[i]);
            }
        }
        if (keys[key].descending()) {
            for (int i = from; i < to; i++) {
                out[i] = ~out[i];
            }
        }
    }

    private static void loadNulls(boolean @Nullable [] nulls, long ofNull, int[] rows, int from, int to, long[] out) {
        if (nulls == null) {
            Arrays.fill(out, from, to, 0);
            return;
        }
        for (int i = from; i < to; i++) {
            out[i] = nulls[rows[i]] ? ofNull : 0;
        }
    }

    private static void loadText(Vector column, int skipped, int[] rows, int from, int to, long[] out) {
        byte[] bytes = column.bytes();
        int[] offsets = column.storage().offsets();
        for (int i = from; i < to; i++) {
            out[i] = Ordering.rank(bytes, offsets[rows[i]] + skipped, offsets[rows[i] + 1]);
        }
    }

    /** Whether two rows tie in the first keys. */
    public boolean tie(Batch batch, int row, int otherRow, int keyCount) {
        for (int key = 0; key < keyCount; key++) {
            if (!tie(batch.column(columns[key]), row, otherRow)) {
                return false;
            }
        }
        return true;
    }

    private static boolean tie(Vector column, int row, int otherRow) {
        boolean isNull = column.isNull(row);
        return isNull == column.isNull(otherRow) && (isNull || column.compare(row, column, otherRow) == 0);
    }

    /** Sets these bits at {@code i} wherever the sorted rows {@code i - 1} and {@code i} differ in a key. */
    void markChanges(Batch batch, int key, int[] rows, int count, long[] scratch, byte[] marks, byte bits) {
        Vector column = batch.column(columns[key]);
        if (tie(batch, rows[0], rows[count - 1], key + 1)) {
            return;
        } else if (column.mayHaveNulls() || !isLastOfKey(key, 1)) {
            for (int i = 1; i < count; i++) {
                if ((marks[i] & bits) != bits && !tie(column, rows[i - 1], rows[i])) {
                    marks[i] |= bits;
                }
            }
            return;
        }
        load(batch, key, 1, rows, 0, count, scratch);
        for (int i = 1; i < count; i++) {
            long difference = scratch[i - 1] ^ scratch[i];
            marks[i] |= (byte) (((difference | -difference) >> 63) & bits);
        }
    }
}
