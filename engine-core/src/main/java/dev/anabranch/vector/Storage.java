package dev.anabranch.vector;

import dev.anabranch.type.Type;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The primitive arrays behind a vector, addressed by position. Nothing is copied, so the arrays must not change while
 * a reader has them. A fixed-width value is read as a <em>word</em>: the integer itself, a double's bits, or the low
 * half of a wide decimal.
 */
@SuppressWarnings("IfChainToSwitch") // A switch on types is slow until it has been compiled.
public final class Storage {
    static final int UNCHECKED = Integer.MAX_VALUE;

    private final Form form;
    private final Object values;
    private final @Nullable Object companion;
    private final boolean @Nullable [] nulls;
    private final int length;
    private final int checkedMax;

    private Storage(Form form, Object values, @Nullable Object companion, boolean @Nullable [] nulls, int length) {
        this(form, values, companion, nulls, length, UNCHECKED);
    }

    private Storage(
            Form form,
            Object values,
            @Nullable Object companion,
            boolean @Nullable [] nulls,
            int length,
            int checkedMax) {
        this.checkedMax = checkedMax;
        this.form = form;
        this.values = values;
        this.companion = companion;
        this.nulls = nulls;
        this.length = length;
    }

    public static Storage of(byte[] values) {
        return new Storage(Form.INT8, values, null, null, values.length);
    }

    public static Storage of(short[] values) {
        return new Storage(Form.INT16, values, null, null, values.length);
    }

    public static Storage of(int[] values) {
        return new Storage(Form.INT32, values, null, null, values.length);
    }

    public static Storage of(long[] values) {
        return new Storage(Form.INT64, values, null, null, values.length);
    }

    public static Storage of(double[] values) {
        return new Storage(Form.FLOAT64, values, null, null, values.length);
    }

    /** Wide decimals, as the halves of their unscaled values. */
    public static Storage ofWide(long[] highs, long[] lows) {
        return new Storage(Form.INT128, lows, highs, null, Math.min(highs.length, lows.length));
    }

    /** Byte strings: value {@code i} runs from {@code offsets[i]} to {@code offsets[i + 1]}. */
    public static Storage ofBytes(byte[] bytes, int[] offsets) {
        return new Storage(Form.BYTES, bytes, offsets, null, offsets.length - 1);
    }

    /** The same values, NULL wherever {@code isNull} is true. */
    public Storage withNulls(boolean @Nullable [] isNull) {
        return new Storage(
                form, values, companion, isNull, isNull == null ? length : Math.min(length, isNull.length), checkedMax);
    }

    /**
     * The same byte strings or dictionary codes, for arrays that will never change. They are checked now, so that scans
     * need not check them every time.
     */
    public Storage checkedOnce() {
        long max = form == Form.BYTES && (length < 0 || !Flaws.offsetsRise(this, 0, length)) ? UNCHECKED : 0;
        for (int i = 0; form != Form.BYTES && i < length; i++) {
            max = Math.max(max, word(i) < 0 ? UNCHECKED : word(i));
        }
        return new Storage(form, values, companion, nulls, length, (int) Math.min(max, UNCHECKED));
    }

    /** The largest code, or 0 for sound offsets, if {@link #checkedOnce} found that. */
    int checkedMax() {
        return checkedMax;
    }

    /** A copy of the first words in another integer form, which must hold them. */
    public Storage copyAs(Form target, int count) {
        Storage copy = switch (target) {
            case INT8 -> of(new byte[count]);
            case INT16 -> of(new short[count]);
            case INT32 -> of(new int[count]);
            case INT64 -> of(new long[count]);
            case INT128 -> ofWide(new long[count], new long[count]);
            case FLOAT64, BYTES -> throw new IllegalArgumentException(target + " is not an integer form");
        };
        for (int i = 0; i < count; i++) {
            switch (target) {
                case INT8 -> ((byte[]) copy.values)[i] = (byte) word(i);
                case INT16 -> ((short[]) copy.values)[i] = (short) word(i);
                case INT32 -> ((int[]) copy.values)[i] = (int) word(i);
                default -> ((long[]) copy.values)[i] = word(i);
            }
            if (target == Form.INT128) {
                copy.highs()[i] = high(i);
            }
        }
        return copy.withNulls(nulls == null ? null : Arrays.copyOf(nulls, count));
    }

    public Form form() {
        return form;
    }

    /** The number of positions. */
    public int length() {
        return length;
    }

    /** The main array, of the primitive type that {@link #form} names. */
    public Object values() {
        return values;
    }

    /** The high halves of the INT128 form. */
    public long[] highs() {
        return (long[]) Objects.requireNonNull(companion);
    }

    /** The offsets of the BYTES form. */
    public int[] offsets() {
        return (int[]) Objects.requireNonNull(companion);
    }

    /** Which positions are NULL; absent when none is. */
    public boolean @Nullable [] nulls() {
        return nulls;
    }

    boolean canHold(Type type) {
        return switch (form) {
            case BYTES -> type.isBytes();
            case FLOAT64 -> type.isDouble();
            case INT128 -> type.isWide();
            case INT64 -> !type.isBytes();
            case INT8, INT16, INT32 -> !type.isBytes() && !type.isDouble();
        };
    }

    long word(int position) {
        if (values instanceof long[] longs) {
            return longs[position];
        } else if (values instanceof int[] ints) {
            return ints[position];
        } else if (values instanceof short[] shorts) {
            return shorts[position];
        } else if (values instanceof double[] doubles) {
            return Double.doubleToRawLongBits(doubles[position]);
        }
        return ((byte[]) values)[position];
    }

    long high(int position) {
        return form == Form.INT128 ? highs()[position] : word(position) >> 63;
    }

    /** Copies the words at consecutive positions. */
    void copyWords(int start, int count, long[] out, int at) {
        if (values instanceof long[] longs) {
            System.arraycopy(longs, start, out, at, count);
        } else if (values instanceof int[] ints) {
            for (int i = 0; i < count; i++) {
                out[at + i] = ints[start + i];
            }
        } else if (values instanceof short[] shorts) {
            for (int i = 0; i < count; i++) {
                out[at + i] = shorts[start + i];
            }
        } else if (values instanceof byte[] bytes) {
            for (int i = 0; i < count; i++) {
                out[at + i] = bytes[start + i];
            }
        } else {
            for (int i = 0; i < count; i++) {
                out[at + i] = word(start + i);
            }
        }
    }

    /** Copies the words at {@code base + rows[from]}, {@code base + rows[from + 1]} and so on. */
    void gatherWords(int base, int[] rows, int from, int count, long[] out, int at) {
        if (values instanceof long[] longs) {
            for (int i = 0; i < count; i++) {
                out[at + i] = longs[base + rows[from + i]];
            }
        } else if (values instanceof int[] ints) {
            for (int i = 0; i < count; i++) {
                out[at + i] = ints[base + rows[from + i]];
            }
        } else if (values instanceof short[] shorts) {
            for (int i = 0; i < count; i++) {
                out[at + i] = shorts[base + rows[from + i]];
            }
        } else if (values instanceof byte[] bytes) {
            for (int i = 0; i < count; i++) {
                out[at + i] = bytes[base + rows[from + i]];
            }
        } else {
            for (int i = 0; i < count; i++) {
                out[at + i] = word(base + rows[from + i]);
            }
        }
    }
}
