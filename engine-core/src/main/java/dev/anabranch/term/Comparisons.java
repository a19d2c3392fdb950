package dev.anabranch.term;

import dev.anabranch.type.Ordering;
import java.util.Arrays;

/** Comparisons whose answer is the sign bit, in the variants that {@link Routine} describes. */
public final class Comparisons {
    private Comparisons() {}

    public static long less(long a, long b) {
        return a - b;
    }

    /** Corrects the sign where the difference overflows. */
    public static long lessChecked(long a, long b) {
        long difference = a - b;
        return difference ^ ((a ^ b) & (difference ^ a));
    }

    public static long lessWide(long aHigh, long aLow, long bHigh, long bLow) {
        return Ordering.compare(aHigh, aLow, bHigh, bLow);
    }

    public static long lessBytes(byte[] a, int aStart, int aEnd, byte[] b, int bStart, int bEnd) {
        long aRank = Ordering.rank(a, aStart, aEnd);
        long bRank = Ordering.rank(b, bStart, bEnd);
        return Ordering.leavesOpen(aRank, bRank)
                ? Ordering.compare(a, aStart, aEnd, b, bStart, bEnd)
                : lessChecked(aRank, bRank);
    }

    public static long equal(long a, long b) {
        long difference = a ^ b;
        return (difference - 1) & ~difference;
    }

    public static long equalWide(long aHigh, long aLow, long bHigh, long bLow) {
        return equal(aHigh, bHigh) & equal(aLow, bLow);
    }

    public static long equalBytes(byte[] a, int aStart, int aEnd, byte[] b, int bStart, int bEnd) {
        long aRank = Ordering.rank(a, aStart, aEnd);
        long bRank = Ordering.rank(b, bStart, bEnd);
        if (Ordering.leavesOpen(aRank, bRank)) {
            return Arrays.equals(a, aStart, aEnd, b, bStart, bEnd) ? -1 : 0;
        }
        return equal(aRank, bRank);
    }
}
