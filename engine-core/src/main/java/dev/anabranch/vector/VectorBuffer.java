package dev.anabranch.vector;

import dev.anabranch.error.Limits;
import dev.anabranch.memory.WorkingMemory;
import dev.anabranch.type.Int128;
import dev.anabranch.type.JavaValues;
import dev.anabranch.type.Type;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A growing column that owns its arrays and reuses them after {@link #clear}. Fixed-width values are held as words;
 * high halves and NULL flags are added when the first value needs them. For one thread at a time.
 */
public final class VectorBuffer {
    private static final byte[] NO_BYTES = {};
    private static final boolean[] NO_FLAGS = {};

    private Type type;
    private int size;
    private long[] words = Scratch.NO_LONGS;
    private long[] highs = Scratch.NO_LONGS;
    private int[] offsets = {0};
    private byte[] bytes = NO_BYTES;
    private boolean[] nulls = NO_FLAGS;
    private boolean hasHighs;
    private boolean hasNulls;
    private boolean isCountedByOwner;
    private @Nullable Vector view;
    private int[] positions = Scratch.NO_INTS;

    public VectorBuffer(Type type) {
        this.type = type;
    }

    /** A vector in which every row has this value. */
    public static Vector constant(Type type, @Nullable Object value) {
        VectorBuffer buffer = new VectorBuffer(type);
        buffer.append(value);
        return buffer.firstAsConstant();
    }

    /** A vector in which every row has the first value, held in the narrowest form that fits it. */
    public Vector firstAsConstant() {
        if (type.isBytes() && offsets[1] < Long.BYTES) {
            // Ranking a short string is quicker if a whole word can be read.
            bytes(Long.BYTES);
        }
        Storage storage = vector().storage();
        if (storage.form() == Form.INT64 && !type.isDouble()) {
            storage = storage.copyAs(Form.holding(words[0], words[0]), 1);
        }
        return Vector.of(type, storage).repeat(0);
    }

    public Type type() {
        return type;
    }

    public int size() {
        return size;
    }

    public void clear() {
        truncate(0);
        hasNulls = false;
        hasHighs = false;
    }

    void truncate(int newSize) {
        if (hasNulls) {
            Arrays.fill(nulls, newSize, size, false);
        }
        size = newSize;
    }

    /** Empties the buffer for values of another type. */
    public void clear(Type newType) {
        clear();
        type = newType;
    }

    /** A view of the values, valid until the buffer next changes. */
    public Vector vector() {
        Vector current = view;
        if (current == null || !isViewedBy(current)) {
            Storage storage = type.isBytes()
                    ? Storage.ofBytes(bytes, offsets)
                    : hasHighs ? Storage.ofWide(highs, words) : Storage.of(words);
            current = Vector.of(type, storage.withNulls(hasNulls ? nulls : null));
            view = current;
        }
        return current;
    }

    @SuppressWarnings("ReferenceEquality") // An equal type in a new instance only costs a new view.
    private boolean isViewedBy(Vector vector) {
        Storage storage = vector.storage();
        if (vector.type() != type || storage.nulls() != (hasNulls ? nulls : null)) {
            return false;
        }
        if (type.isBytes()) {
            return storage.values() == bytes && storage.offsets() == offsets;
        }
        return storage.values() == words
                && (storage.form() == Form.INT128 ? hasHighs && storage.highs() == highs : !hasHighs);
    }

    /** The bytes of all byte strings so far. */
    public int textBytes() {
        return type.isBytes() ? offsets[size] : 0;
    }

    /** The heap that the arrays take. Whoever asks is taken to reserve it, so it is no longer {@link WorkingMemory}. */
    public long retainedBytes() {
        isCountedByOwner = true;
        return 8L * (words.length + highs.length)
                + 4L * (offsets.length + positions.length)
                + bytes.length
                + nulls.length;
    }

    /** Appends a Java object of the class that {@code docs/types.md} lists for the type, or NULL. */
    public void append(@Nullable Object value) {
        if (value == null) {
            appendNull();
        } else if (type.isBytes()) {
            byte[] encoded = JavaValues.toBytes(type, value);
            appendBytes(encoded, 0, encoded.length);
        } else if (type.kind() == Type.Kind.DECIMAL) {
            BigInteger unscaled = JavaValues.toUnscaled(type, value);
            appendWide(unscaled.shiftRight(64).longValue(), unscaled.longValue());
        } else {
            appendLong(JavaValues.toWord(type, value));
        }
    }

    /** Appends a word, as {@link Vector#getLong} returns them. */
    public void appendLong(long word) {
        int row = extend(1);
        words[row] = word;
        if (hasHighs) {
            highs[row] = word >> 63;
        }
    }

    public void appendWide(long high, long low) {
        appendLong(low);
        if (!Int128.fitsLong(high, low)) {
            highs()[size - 1] = high;
        }
    }

    public void appendBytes(byte[] source, int start, int end) {
        int length = end - start;
        Limits.VALUE_BYTES.check(length);
        int row = extend(1);
        int at = offsets[row];
        TextCopy.append(source, start, bytes((long) at + length), at, length);
        offsets[row + 1] = at + length;
    }

    public void appendNull() {
        if (type.isBytes()) {
            appendBytes(NO_BYTES, 0, 0);
        } else {
            appendLong(0);
        }
        nulls()[size - 1] = true;
    }

    /** Appends one row of a vector whose type is stored like this buffer's. */
    public void append(Vector source, int row) {
        Storage storage = source.storage();
        int position = source.position(row);
        boolean[] sourceNulls = storage.nulls();
        if (sourceNulls != null && sourceNulls[position]) {
            appendNull();
        } else if (storage.form() == Form.BYTES) {
            appendBytes(source.bytes(), storage.offsets()[position], storage.offsets()[position + 1]);
        } else if (storage.form() == Form.INT128) {
            appendWide(storage.high(position), storage.word(position));
        } else {
            appendLong(storage.word(position));
        }
    }

    /** Appends {@code count} rows, counted from {@code from} in {@code rows} or, without it, in the source. */
    public void append(Vector source, int @Nullable [] rows, int from, int count) {
        boolean wordsOnly = !type.isBytes() && !hasHighs && source.storage().form() != Form.INT128;
        int at = size;
        if (wordsOnly) {
            extend(count);
            source.readLongs(rows, from, count, words, at);
        } else if (type.isBytes() && rows == null && source.isFlat()) {
            appendByteRun(source, from, count);
        } else if (type.isBytes()) {
            gatherBytes(source, rows, from, count);
        } else {
            for (int i = 0; i < count; i++) {
                append(source, rows == null ? from + i : rows[from + i]);
            }
            return;
        }
        boolean[] sourceFlags = source.storage().nulls();
        if (sourceFlags != null && rows == null && source.isFlat()) {
            System.arraycopy(sourceFlags, source.offset() + from, nulls(), at, count);
        } else if (sourceFlags != null) {
            boolean[] flags = nulls();
            positions = source.positions(rows, from, count, positions);
            for (int i = 0; i < count; i++) {
                flags[at + i] = sourceFlags[positions[i]];
            }
        }
    }

    /** Adds up the lengths first, so that the array grows once and copying checks nothing else. */
    private void gatherBytes(Vector source, int @Nullable [] rows, int from, int count) {
        int[] sourceOffsets = source.storage().offsets();
        int first = extend(count);
        int[] ends = offsets;
        long total = ends[first];
        positions = source.positions(rows, from, count, positions);
        int[] starts = positions;
        for (int i = 0; i < count; i++) {
            int position = starts[i];
            starts[i] = sourceOffsets[position];
            total += sourceOffsets[position + 1] - starts[i];
            ends[first + i + 1] = (int) total;
        }
        byte[] target = bytes(total);
        byte[] text = source.bytes();
        for (int i = 0; i < count; i++) {
            TextCopy.append(text, starts[i], target, ends[first + i], ends[first + i + 1] - ends[first + i]);
        }
    }

    private void appendByteRun(Vector source, int from, int count) {
        int[] sourceOffsets = source.storage().offsets();
        int first = source.offset() + from;
        int start = sourceOffsets[first];
        int length = sourceOffsets[first + count] - start;
        int row = extend(count);
        int at = offsets[row];
        System.arraycopy(source.bytes(), start, bytes((long) at + length), at, length);
        for (int i = 1; i <= count; i++) {
            offsets[row + i] = sourceOffsets[first + i] - start + at;
        }
    }

    /**
     * Adds rows whose values the caller then writes straight into the arrays, and returns the first of them. Fetch the
     * arrays afterwards, since this may replace them.
     */
    public int extend(int count) {
        int first = size;
        size += count;
        if (type.isBytes()) {
            if (offsets.length <= size) {
                offsets = Scratch.atLeast(offsets, size + 1);
            }
        } else if (words.length < size) {
            words = Scratch.atLeast(words, size);
        }
        if (hasHighs) {
            highs = Scratch.atLeast(highs, size);
        }
        if (hasNulls) {
            nulls();
        }
        return first;
    }

    public long[] words() {
        return words;
    }

    /** The high halves, which the first call fills from the words. */
    public long[] highs() {
        if (!hasHighs) {
            highs = Scratch.atLeast(highs, size);
            for (int i = 0; i < size; i++) {
                highs[i] = words[i] >> 63;
            }
            hasHighs = true;
        }
        return highs;
    }

    /** The NULL flags, false for every row that has not been marked. */
    public boolean[] nulls() {
        hasNulls = true;
        if (nulls.length < size) {
            nulls = Arrays.copyOf(nulls, Scratch.grown(nulls.length, size));
        }
        return nulls;
    }

    public int[] offsets() {
        return offsets;
    }

    /** The array of byte strings, grown to at least this length. */
    public byte[] bytes(long length) {
        if (bytes.length < length) {
            Limits.VECTOR_BYTES.check(length);
            int grown = Math.min(Limits.VECTOR_BYTES.most(), Scratch.grown(bytes.length, (int) length));
            if (!isCountedByOwner) {
                WorkingMemory.grow(bytes.length, grown);
            }
            bytes = Arrays.copyOf(bytes, grown);
        }
        return bytes;
    }
}
