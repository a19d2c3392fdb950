package dev.anabranch.term;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.type.Int128;
import dev.anabranch.type.Ordering;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Arithmetic on doubles, and their conversions, in the variants that {@link Routine} describes. */
public final class DoubleMath {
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
        return a % b;
    }

    /** Converts unscaled digits, given ten to the power of their scale. */
    public static double toDouble(long unscaled, double unit) {
        return (double) unscaled / unit;
    }

    public static double toDoubleWide(long high, long low, double unit) {
        return Int128.fitsLong(high, low)
                ? toDouble(low, unit)
                : Int128.toBigInteger(high, low).doubleValue() / unit;
    }

    /** Converts to unscaled digits, rounding half away from zero. */
    public static long fromDoubleChecked(double value, double unit) {
        double magnitude = Math.abs(value * unit);
        if (!(magnitude < 0x1p63)) {
            throw new ArithmeticException();
        }
        return value < 0 ? -Math.round(magnitude) : Math.round(magnitude);
    }

    public static void fromDoubleWide(Int128 out, double value, double unit) {
        double scaled = value * unit;
        if (!Double.isFinite(scaled)) {
            throw new QueryException(ErrorCategory.OVERFLOW, "a DOUBLE that is NaN or too large has no exact value");
        }
        out.set(new BigDecimal(scaled).setScale(0, RoundingMode.HALF_UP).unscaledValue());
    }

    public static long rank(double value) {
        return Ordering.rank(value);
    }

    public static double ofRank(long rank) {
        return Ordering.doubleOfRank(rank);
    }
}
