package dev.anabranch.term;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/**
 * Converts between doubles and decimal digits, with correct rounding.
 *
 * <p>A double is {@code c * 2^q}, and digits {@code m} at scale {@code k} are {@code m / (2^k * 5^k)}. Multiplied by
 * {@code 5^k / 2^q}, their difference is the integer {@code m * 2^(-q - k) - c * 5^k}, and the gap between doubles is
 * {@code 5^k}. The products may overflow, but if the two numbers are close, their difference is right all the same.
 * That decides all numbers of everyday size; the others take the way through {@link BigDecimal}.
 */
final class DecimalDoubles {
    /** Takes digits and their scale. */
    interface Printer {
        void print(TextSlot out, long unscaled, int scale);
    }

    /** The powers of ten that a double holds exactly. */
    static final double[] UNITS =
            DoubleStream.iterate(1, unit -> unit * 10).limit(23).toArray();

    private static final long[] FIVES =
            LongStream.iterate(1, power -> power * 5).limit(UNITS.length).toArray();
    private static final int FRACTION_BITS = 52;
    private static final long LEADING_BIT = 1L << FRACTION_BITS;

    /** A normal double tells all numbers of the fewest digits apart, and the most tell all doubles apart. */
    private static final int FEWEST_DIGITS = 15;

    private static final int MOST_DIGITS = 17;

    private DecimalDoubles() {}

    /** The double nearest to unscaled digits at a scale. */
    static double nearest(long unscaled, int scale) {
        // A division of two exact doubles rounds once, as it must.
        return scale == 0 || (scale < UNITS.length && unscaled < 2 * LEADING_BIT && unscaled > -2 * LEADING_BIT)
                ? (double) unscaled / UNITS[scale]
                : nearestToManyDigits(unscaled, scale);
    }

    private static double nearestToManyDigits(long unscaled, int scale) {
        long digits = Math.abs(unscaled);
        if (scale < UNITS.length && digits > 0) {
            double guess = (double) digits / UNITS[scale];
            if (shift(guess, scale) > 0) {
                long excess = excess(digits, scale, guess);
                double better = 2 * Math.abs(excess) < FIVES[scale]
                        ? guess
                        : Math.nextAfter(guess, excess > 0 ? Double.MAX_VALUE : 0);
                if (readsBackAs(digits, scale, better)) {
                    return Math.copySign(better, (double) unscaled);
                }
            }
        }
        return BigDecimal.valueOf(unscaled, scale).doubleValue();
    }

    /** Prints the fewest rounded digits that read back as a finite magnitude. Unlike the JDK's, they never vary. */
    static void shortest(double magnitude, TextSlot out, Printer printer) {
        if (magnitude < 1e-5 || magnitude >= 1e14) {
            BigDecimal rounded = magnitude == 0 ? BigDecimal.ZERO : shortestOfAny(magnitude);
            printer.print(out, rounded.unscaledValue().longValueExact(), rounded.scale());
            return;
        }
        int first = 1;
        while (magnitude * UNITS[first] < UNITS[FEWEST_DIGITS - 1]) {
            first++;
        }
        for (int scale = first; ; scale++) {
            long digits = rounded(magnitude, scale);
            if (readsBackAs(digits, scale, magnitude)) {
                printer.print(out, digits, scale);
                return;
            }
        }
    }

    private static BigDecimal shortestOfAny(double magnitude) {
        BigDecimal exact = new BigDecimal(magnitude);
        for (int digits = magnitude < Double.MIN_NORMAL ? 1 : FEWEST_DIGITS; ; digits++) {
            BigDecimal rounded = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
            if (digits == MOST_DIGITS || rounded.doubleValue() == magnitude) {
                return rounded;
            }
        }
    }

    /** The digits of a magnitude at a scale, rounded half to even. */
    private static long rounded(double magnitude, int scale) {
        long guess = (long) (magnitude * UNITS[scale]);
        int shift = shift(magnitude, scale);
        long halfUp = (1L << (shift - 1)) - excess(guess, scale, magnitude);
        long digits = guess + (halfUp >> shift);
        return (halfUp & ((1L << shift) - 1)) == 0 ? digits & ~1L : digits;
    }

    private static boolean readsBackAs(long digits, int scale, double magnitude) {
        long excess = excess(digits, scale, magnitude);
        // The gap below a power of two is half as wide.
        return (excess < 0 && significand(magnitude) == LEADING_BIT ? 4 : 2) * Math.abs(excess) < FIVES[scale];
    }

    private static long excess(long digits, int scale, double magnitude) {
        return (digits << shift(magnitude, scale)) - significand(magnitude) * FIVES[scale];
    }

    private static int shift(double magnitude, int scale) {
        return FRACTION_BITS - Math.getExponent(magnitude) - scale;
    }

    private static long significand(double magnitude) {
        return (Double.doubleToRawLongBits(magnitude) & (LEADING_BIT - 1)) | LEADING_BIT;
    }
}
