package dev.anabranch.term;

import java.math.BigDecimal;
import java.math.MathContext;

/**
 * The exponential and the natural logarithm, within 0.6 of the last place. Each takes most of its result from a table and
 * the rest from a short series. Unlike the JDK's they can be inlined into a loop.
 */
public final class Exponentials {
    private static final int STEP_BITS = 7;
    private static final int STEPS = 1 << STEP_BITS;
    private static final int FRACTION_BITS = 52;
    private static final MathContext DIGITS = MathContext.DECIMAL128;

    /** Beyond this, a power of two nears the end of the doubles. */
    private static final double MOST_EXPONENT = 700;

    /** Adding it rounds a small number to an integer, and leaves that in the low bits. */
    private static final double ROUNDER = 0x1.8p52;

    // A constant's head has so few bits that its small multiples, and their sums, are exact. Its tail is the rest.
    private static final BigDecimal LN_2 = exactLn(2);
    private static final double LN_2_HEAD = head(LN_2);
    private static final double LN_2_TAIL = rest(LN_2, LN_2_HEAD);

    /** For each step {@code s}, the double nearest to {@code 2^(s / STEPS)} and its relative error. */
    private static final double[] POWERS = new double[2 * STEPS];

    /** Logarithms are looked up for numbers from this to twice this, so that those near 1 have no power of two. */
    private static final long LEAST_BITS = Double.doubleToRawLongBits(0.75 - 0x1p-9);

    /** For each stretch of those numbers, a short factor that brings it near 1, and minus its logarithm in two parts. */
    private static final double[] LOGARITHMS = new double[3 * STEPS];

    static {
        BigDecimal root = BigDecimal.TWO;
        for (int i = 0; i < STEP_BITS; i++) {
            root = root.sqrt(DIGITS);
        }
        for (int step = 0; step < STEPS; step++) {
            BigDecimal power = root.pow(step, DIGITS);
            POWERS[2 * step] = power.doubleValue();
            POWERS[2 * step + 1] = rest(power, power.doubleValue()) / power.doubleValue();

            double middle = Double.longBitsToDouble(LEAST_BITS + ((2L * step + 1) << (FRACTION_BITS - STEP_BITS - 1)));
            double factor =
                    middle < 1 ? Math.rint(STEPS / middle) / STEPS : Math.rint(2 * STEPS / middle) / (2 * STEPS);
            BigDecimal logarithm = exactLn(factor).negate();
            LOGARITHMS[3 * step] = factor;
            LOGARITHMS[3 * step + 1] = head(logarithm);
            LOGARITHMS[3 * step + 2] = rest(logarithm, head(logarithm));
        }
    }

    private Exponentials() {}

    public static double exp(double x) {
        if (!(Math.abs(x) < MOST_EXPONENT)) {
            return Math.exp(x);
        }
        double rounded = x * (STEPS / LN_2_HEAD) + ROUNDER;
        int steps = (int) Double.doubleToRawLongBits(rounded);
        double doublings = (rounded - ROUNDER) / STEPS;
        double r = x - doublings * LN_2_HEAD - doublings * LN_2_TAIL;
        int at = 2 * (steps & (STEPS - 1));
        double square = r * r;
        double series = r + square * (1.0 / 2 + r * (1.0 / 6) + square * (1.0 / 24 + r * (1.0 / 120)));
        double twos = Double.longBitsToDouble((long) ((steps >> STEP_BITS) + Double.MAX_EXPONENT) << FRACTION_BITS);
        return (POWERS[at] + POWERS[at] * (POWERS[at + 1] + series)) * twos;
    }

    public static double ln(double x) {
        if (!(x >= Double.MIN_NORMAL && x <= Double.MAX_VALUE)) {
            return Math.log(x);
        }
        long bits = Double.doubleToRawLongBits(x);
        long doublings = (bits - LEAST_BITS) >> FRACTION_BITS;
        int at = 3 * ((int) ((bits - LEAST_BITS) >> (FRACTION_BITS - STEP_BITS)) & (STEPS - 1));
        double r = Math.fma(Double.longBitsToDouble(bits - (doublings << FRACTION_BITS)), LOGARITHMS[at], -1);
        double head = (double) doublings * LN_2_HEAD + LOGARITHMS[at + 1];
        double tail = (double) doublings * LN_2_TAIL + LOGARITHMS[at + 2];
        double square = r * r;
        double later = -1.0 / 6 + r * (1.0 / 7) - square * (1.0 / 8);
        double series = square * (-1.0 / 2 + r * (1.0 / 3) + square * (-1.0 / 4 + r * (1.0 / 5) + square * later));
        double sum = head + r;
        return sum + (head - sum + r + tail + series);
    }

    /** Twice the inverse hyperbolic tangent of {@code (x - 1) / (x + 1)}, by its series. */
    private static BigDecimal exactLn(double x) {
        BigDecimal ratio = new BigDecimal(x - 1).divide(new BigDecimal(x + 1), DIGITS);
        BigDecimal square = ratio.multiply(ratio, DIGITS);
        BigDecimal sum = BigDecimal.ZERO;
        BigDecimal power = ratio;
        for (int n = 1; Math.abs(power.doubleValue()) > 1e-28; n += 2) {
            sum = sum.add(power.divide(BigDecimal.valueOf(n), DIGITS));
            power = power.multiply(square, DIGITS);
        }
        return sum.add(sum);
    }

    private static double head(BigDecimal exact) {
        return Math.rint(exact.doubleValue() * 0x1p34) / 0x1p34;
    }

    private static double rest(BigDecimal exact, double part) {
        return exact.subtract(new BigDecimal(part)).doubleValue();
    }
}
