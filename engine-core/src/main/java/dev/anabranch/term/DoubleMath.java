package dev.anabranch.term;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.type.Int128;
import dev.anabranch.type.Ordering;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/** Arithmetic on doubles, and their conversions, in the variants that {@link Routine} describes. */
public final class DoubleMath {
    /** Below this, a double holds every integer and every half exactly. */
    private static final long EXACT_HALVES = 1L << 52;

    private DoubleMath() {}

    public static double add(double a, double b) {
        return a + b;
    }

    public static double subtract(double a, double b) {
        return a - b;
    }

    public static double multiply(double a, double b) {
        return a * b;
    }

    public static double divide(double a, double b) {
        ExactMath.requireDivisor(b != 0);
        return a / b;
    }

    public static double remainder(double a, double b) {
        ExactMath.requireDivisor(b != 0);
        double quotient = Math.floor(Math.abs(a / b));
        if (!(quotient < (double) EXACT_HALVES && Double.isFinite(b))) {
            return a % b;
        }
        // This is exact, and several times faster than the JVM's own. A quotient that was rounded up is one too large.
        double rest = Math.fma(-quotient, Math.abs(b), Math.abs(a));
        return Math.copySign(rest < 0 ? rest + Math.abs(b) : rest, a);
    }

    public static double abs(double a) {
        return Math.abs(a);
    }

    public static double floor(double a) {
        return Math.floor(a);
    }

    public static double ceil(double a) {
        return Math.ceil(a);
    }

    public static double sqrt(double a) {
        return Math.sqrt(a);
    }

    /** As in IEEE 754, where Java gives NaN for 1 to the power of NaN or an infinity. */
    public static double power(double base, double exponent) {
        return base == 1 || (base == -1 && Double.isInfinite(exponent)) ? 1 : Math.pow(base, exponent);
    }

    public static long sign(double a) {
        return (long) Math.signum(a);
    }

    public static double round(double value, long digits) {
        return toDigits(value, digits, true);
    }

    public static double truncate(double value, long digits) {
        return toDigits(value, digits, false);
    }

    private static double toDigits(double value, long digits, boolean rounds) {
        long places = Math.abs(digits);
        double unit = places < DecimalDoubles.UNITS.length
                ? DecimalDoubles.UNITS[(int) places]
                : StrictMath.pow(10, (double) places);
        double scaled = Math.abs(digits < 0 ? value / unit : value * unit);
        double whole = Math.floor(scaled);
        whole += rounds && scaled - whole >= 0.5 ? 1 : 0;
        double result = whole == 0 ? 0 : digits < 0 ? whole * unit : whole / unit;
        return Double.isFinite(result) ? Math.copySign(result, value) : value;
    }

    /** The double nearest to unscaled digits at a scale. */
    public static double toDouble(long unscaled, long scale) {
        return DecimalDoubles.nearest(unscaled, (int) scale);
    }

    public static double toDoubleWide(long high, long low, long scaleHigh, long scale) {
        return Int128.fitsLong(high, low)
                ? toDouble(low, scale)
                : new BigDecimal(Int128.toBigInteger(high, low), (int) scale).doubleValue();
    }

    /** The unscaled digits of a double's exact value at a scale, rounded half away from zero. */
    public static long fromDoubleChecked(double value, long scale) {
        if (scale < DecimalDoubles.UNITS.length) {
            double magnitude = Math.abs(value * DecimalDoubles.UNITS[(int) scale]);
            // The product's own rounding can mislead only by landing on a half.
            if (scale == 0
                    ? magnitude < 0x1p63
                    : magnitude < (double) EXACT_HALVES && magnitude - Math.floor(magnitude) != 0.5) {
                return value < 0 ? -Math.round(magnitude) : Math.round(magnitude);
            }
        }
        return digitsOf(value, scale).longValueExact();
    }

    public static void fromDoubleWide(Int128 out, double value, long scaleHigh, long scale) {
        out.set(digitsOf(value, scale));
    }

    private static BigInteger digitsOf(double value, long scale) {
        if (!Double.isFinite(value)) {
            throw new QueryException(ErrorCategory.OVERFLOW, "the DOUBLE " + value + " has no exact value");
        }
        return new BigDecimal(value).setScale((int) scale, RoundingMode.HALF_UP).unscaledValue();
    }

    public static long rank(double value) {
        return Ordering.rank(value);
    }

    public static double ofRank(long rank) {
        return Ordering.doubleOfRank(rank);
    }
}
