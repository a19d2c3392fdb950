package dev.anabranch.vector;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.type.JavaValues;
import dev.anabranch.type.Ordering;
import dev.anabranch.type.Type;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A read-only view of one column of a batch. It finds a row's value in up to three moves:
 *
 * <pre>
 * row --selection--&gt; r --+ offset--&gt; p --dictionary codes--&gt; position in the storage
 * </pre>
 *
 * <p>The selection and the codes are optional, and a constant maps every row to its offset. So scanning, filtering
 * and joining copy nothing until a column is used. The typed getters do not test for NULL; ask {@link #isNull} first.
 */
public final class Vector {
    private final Type type;
    private final Storage storage;
    private final @Nullable Dictionary dictionary;
    private final @Nullable Storage codes;
    private final int @Nullable [] selection;
    private final int offset;
    private final boolean constant;

    private Vector(
            Type type,
            Storage storage,
            @Nullable Dictionary dictionary,
            @Nullable Storage codes,
            int @Nullable [] selection,
            int offset,
            boolean constant) {
        this.type = type;
        this.storage = storage;
        this.dictionary = dictionary;
        this.codes = codes;
        this.selection = selection;
        this.offset = offset;
        this.constant = constant;
    }

    /** A view whose row {@code i} is the storage's position {@code i}. */
    public static Vector of(Type type, Storage storage) {
        if (!storage.canHold(type)) {
            throw new QueryException(
                    ErrorCategory.INVALID_VALUE, "the form " + storage.form() + " cannot hold " + type);
        }
        return new Vector(type, storage, null, null, null, 0, false);
    }

    /** A view whose row {@code i} is the entry {@code codes[i]}. For NULL, refer to a NULL entry. */
    public static Vector of(Dictionary dictionary, Storage codes) {
        boolean narrow = codes.form() == Form.INT8 || codes.form() == Form.INT16 || codes.form() == Form.INT32;
        if (!narrow || codes.nulls() != null) {
            throw new QueryException(
                    ErrorCategory.INVALID_VALUE, "dictionary codes must be a byte[], short[] or int[] without NULLs");
        }
        Vector entries = dictionary.entries();
        return new Vector(entries.type, entries.storage, dictionary, codes, null, 0, false);
    }

    /** A view in which every row is this row of this vector. */
    public Vector repeat(int row) {
        return new Vector(type, storage, null, null, null, position(row), true);
    }

    /** A view that starts at a later row. */
    public Vector from(int row) {
        if (row == 0 || constant) {
            return this;
        }
        return selection == null
                ? new Vector(type, storage, dictionary, codes, null, offset + row, false)
                : withSelection(Arrays.copyOfRange(selection, row, selection.length));
    }

    /** The same bits as another type that {@linkplain Type#isStoredLike is stored alike}. */
    public Vector as(Type other) {
        return new Vector(other, storage, dictionary, codes, selection, offset, constant);
    }

    /** The dictionary codes of the rows, as integers. */
    public Vector codeVector() {
        return new Vector(Type.INT, Objects.requireNonNull(codes), null, null, selection, offset, false);
    }

    /** The same codes, referring to another dictionary of the same size. */
    public Vector withDictionary(Dictionary other) {
        Vector entries = other.entries();
        return new Vector(
                entries.type, entries.storage, other, Objects.requireNonNull(codes), selection, offset, false);
    }

    /** The same view of a vector that has no dictionary, for rows that are known not to be NULL. */
    public Vector withoutNulls() {
        return new Vector(type, storage.withNulls(null), null, null, selection, offset, constant);
    }

    Vector withSelection(int[] rows) {
        return constant ? this : new Vector(type, storage, dictionary, codes, rows, offset, false);
    }

    public Type type() {
        return type;
    }

    public Storage storage() {
        return storage;
    }

    public @Nullable Dictionary dictionary() {
        return dictionary;
    }

    public @Nullable Storage codes() {
        return codes;
    }

    public int @Nullable [] selection() {
        return selection;
    }

    public int offset() {
        return offset;
    }

    public boolean isConstant() {
        return constant;
    }

    /** Whether consecutive rows lie at consecutive positions. */
    public boolean isFlat() {
        return selection == null && codes == null && !constant;
    }

    /** The most rows that this view can have. */
    public int capacity() {
        if (constant) {
            return Integer.MAX_VALUE;
        }
        return selection != null ? selection.length : (codes != null ? codes : storage).length() - offset;
    }

    /**
     * What is wrong with the selection, codes or offsets of the first rows, in words that can follow "gave"; null if
     * nothing is. There must be {@linkplain #capacity that many} rows.
     */
    public @Nullable String flaw(int rowCount) {
        return Flaws.of(this, rowCount);
    }

    /** The bytes in the byte strings of some rows: exact if they lie one after another, and otherwise by the average. */
    long textBytes(int from, int count) {
        if (!type.isBytes() || count == 0) {
            return 0;
        } else if (isFlat()) {
            return (long) end(from + count - 1) - start(from);
        }
        return constant
                ? (long) count * (end(0) - start(0))
                : (long) count * bytes().length / Math.max(1, storage.length());
    }

    /** Where a row's value lies in {@link #storage}. */
    public int position(int row) {
        if (constant) {
            return offset;
        }
        int position = offset + (selection == null ? row : selection[row]);
        return codes == null ? position : (int) codes.word(position);
    }

    /**
     * The {@linkplain #position positions} of {@code count} rows, counted from {@code from} in {@code rows} or, without
     * it, in this. They are at the start of {@code reusable}, or of a new array if that is too short.
     */
    public int[] positions(int @Nullable [] rows, int from, int count, int[] reusable) {
        int[] out = Scratch.atLeast(reusable, count);
        int[] indirection = rows != null ? rows : selection;
        if (constant) {
            Arrays.fill(out, 0, count, offset);
        } else if (indirection == null) {
            for (int i = 0; i < count; i++) {
                out[i] = offset + from + i;
            }
        } else if (rows == null || selection == null) {
            for (int i = 0; i < count; i++) {
                out[i] = offset + indirection[from + i];
            }
        } else {
            for (int i = 0; i < count; i++) {
                out[i] = offset + selection[rows[from + i]];
            }
        }
        for (int i = 0; codes != null && i < count; i++) {
            out[i] = (int) codes.word(out[i]);
        }
        return out;
    }

    /** Whether both find each row at the same place before any dictionary codes, so that a loop works it out once. */
    @SuppressWarnings("ReferenceEquality") // Only the same array is known to stay equal.
    public boolean sharesPositionsWith(Vector other) {
        return !constant && !other.constant && selection == other.selection && offset == other.offset;
    }

    public boolean mayHaveNulls() {
        return storage.nulls() != null;
    }

    public boolean isNull(int row) {
        boolean[] nulls = storage.nulls();
        return nulls != null && nulls[position(row)];
    }

    /** A fixed-width value as a word: an integer, days, microseconds, unscaled digits, 0 or 1, or a double's bits. */
    public long getLong(int row) {
        return storage.word(position(row));
    }

    /** The high half of an exact number seen as 128 bits. */
    public long getHigh(int row) {
        return storage.high(position(row));
    }

    public double getDouble(int row) {
        return Double.longBitsToDouble(getLong(row));
    }

    /** The array in which all byte strings of this vector lie. */
    public byte[] bytes() {
        return (byte[]) storage.values();
    }

    /** Where a row's byte string starts in {@link #bytes}. */
    public int start(int row) {
        return storage.offsets()[position(row)];
    }

    /** Where a row's byte string ends in {@link #bytes}. */
    public int end(int row) {
        return storage.offsets()[position(row) + 1];
    }

    /** A value as the Java object that {@code docs/types.md} lists for its type, or null. */
    public @Nullable Object get(int row) {
        if (isNull(row)) {
            return null;
        }
        return switch (type.kind()) {
            case VARCHAR -> new String(bytes(), start(row), end(row) - start(row), StandardCharsets.UTF_8);
            case VARBINARY -> Arrays.copyOfRange(bytes(), start(row), end(row));
            default -> JavaValues.fromWords(type, getHigh(row), getLong(row));
        };
    }

    /** Copies the words of the first {@code count} rows to the start of {@code out}. */
    public void readLongs(int count, long[] out) {
        readLongs(null, 0, count, out, 0);
    }

    /** Copies the words of {@code count} rows, counted from {@code from} in {@code rows} or, without it, in this. */
    public void readLongs(int @Nullable [] rows, int from, int count, long[] out, int at) {
        int[] indirection = rows != null ? rows : selection;
        if (constant) {
            Arrays.fill(out, at, at + count, storage.word(offset));
        } else if (codes != null || (rows != null && selection != null)) {
            for (int i = 0; i < count; i++) {
                out[at + i] = getLong(rows == null ? from + i : rows[from + i]);
            }
        } else if (indirection != null) {
            storage.gatherWords(offset, indirection, from, count, out, at);
        } else {
            storage.copyWords(offset + from, count, out, at);
        }
    }

    /** Compares two values that are not NULL and whose types are stored alike. */
    public int compare(int row, Vector other, int otherRow) {
        if (type.isBytes()) {
            return Ordering.compare(
                    bytes(), start(row), end(row), other.bytes(), other.start(otherRow), other.end(otherRow));
        }
        if (type.isDouble()) {
            return Long.compare(Ordering.rank(getDouble(row)), Ordering.rank(other.getDouble(otherRow)));
        }
        return Ordering.compare(getHigh(row), getLong(row), other.getHigh(otherRow), other.getLong(otherRow));
    }
}
