package dev.anabranch.type;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * The order of values, and with it their equality. Where it can, it maps a value to a <em>rank</em>: a {@code long}
 * whose signed order is the value's order. Integers, narrow decimals, dates and booleans are their own ranks.
 */
public final class Ordering {
    /** How many bytes of a byte string one rank covers. */
    public static final int BYTES_PER_RANK = 7;

    private static final VarHandle BIG_ENDIAN =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private Ordering() {}

    /** Ranks a double: {@code -0.0} equals {@code 0.0}, and all NaNs are equal and last. */
    public static long rank(double value) {
        return flipNegative(Double.doubleToLongBits(value + 0.0));
    }

    /** Ranks a double that is given as its bits. */
    public static long rankOfBits(long bits) {
        return rank(Double.longBitsToDouble(bits));
    }

    /** The double that has this rank. */
    public static double doubleOfRank(long rank) {
        return Double.longBitsToDouble(flipNegative(rank));
    }

    private static long flipNegative(long bits) {
        return bits ^ ((bits >> 63) >>> 1);
    }

    /**
     * Ranks the start of a byte string: seven bytes, then a length that stops at 8. Strings of equal rank are equal
     * unless {@link #continues} says that both go on.
     */
    public static long rank(byte[] bytes, int start, int end) {
        int length = end - start;
        long word = 0;
        if (start <= bytes.length - Long.BYTES) {
            // Reads past a short string and masks that off, which spares a branch on its length.
            int covered = length + ((BYTES_PER_RANK - length) & ((BYTES_PER_RANK - length) >> 31));
            long mask = ~(-1L >>> (Byte.SIZE * covered));
            word = ((long) BIG_ENDIAN.get(bytes, start) & mask) | (covered + ((BYTES_PER_RANK - length) >>> 31));
        } else {
            for (int i = 0; i < length; i++) {
                word |= (bytes[start + i] & 0xFFL) << (56 - 8 * i);
            }
            word |= length;
        }
        return word ^ Long.MIN_VALUE;
    }

    /** Whether a byte string with this rank is longer than the rank covers. */
    public static boolean continues(long rank) {
        return (rank & 0xFF) == Long.BYTES;
    }

    /** Whether the ranks of two byte strings do not settle their order. It takes one branch, which seldom varies. */
    public static boolean leavesOpen(long rank, long other) {
        return ((rank ^ other) | ((rank & 0xFF) ^ Long.BYTES)) == 0;
    }

    /** Compares byte strings. Unsigned byte order is code point order for UTF-8. */
    public static int compare(byte[] a, int aStart, int aEnd, byte[] b, int bStart, int bEnd) {
        return Arrays.compareUnsigned(a, aStart, aEnd, b, bStart, bEnd);
    }

    /** Compares 128-bit integers. */
    public static int compare(long aHigh, long aLow, long bHigh, long bLow) {
        return aHigh != bHigh ? Long.compare(aHigh, bHigh) : Long.compareUnsigned(aLow, bLow);
    }
}
