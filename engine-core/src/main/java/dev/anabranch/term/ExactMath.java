package dev.anabranch.term;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.type.Int128;
import dev.anabranch.type.Ordering;
import dev.anabranch.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.stream.Stream;

/** Arithmetic on integers and on the unscaled digits of decimals, in the variants that {@link Routine} describes. */
public final class ExactMath {
    private static final BigInteger[] POWERS_OF_TEN = Stream.iterate(BigInteger.ONE, BigInteger.TEN::multiply)
            .limit(2 * Type.MAX_PRECISION + 1)
            .toArray(BigInteger[]::new);
    private static final long[] POWER_LOWS =
            Stream.of(POWERS_OF_TEN).mapToLong(BigInteger::longValue).toArray();
    private static final long[] POWER_HIGHS = Stream.of(POWERS_OF_TEN)
            .mapToLong(p -> p.shiftRight(64).longValue())
            .toArray();

    private static final RoundingMode[] ROUNDING_MODES = RoundingMode.values();

    private ExactMath() {}

    public static long add(long a, long b) {
        return a + b;
    }

    public static long addChecked(long a, long b) {
        return Math.addExact(a, b);
    }

    public static void addWide(Int128 out, long aHigh, long aLow, long bHigh, long bLow) {
        out.setSum(aHigh, aLow, bHigh, bLow);
    }

    public static long subtract(long a, long b) {
        return a - b;
    }

    public static long subtractChecked(long a, long b) {
        return Math.subtractExact(a, b);
    }

    public static void subtractWide(Int128 out, long aHigh, long aLow, long bHigh, long bLow) {
        out.setDifference(aHigh, aLow, bHigh, bLow);
    }

    public static long multiply(long a, long b) {
        return a * b;
    }

    public static long multiplyChecked(long a, long b) {
        return Math.multiplyExact(a, b);
    }

    public static void multiplyWide(Int128 out, long aHigh, long aLow, long bHigh, long bLow) {
        out.setProduct(aHigh, aLow, bHigh, bLow);
    }

    /** A product that is only compared, so that one beyond 128 bits may stop there instead of failing. */
    public static long saturatedProduct(long a, long b) {
        return multiply(a, b);
    }

    public static long saturatedProductChecked(long a, long b) {
        return multiplyChecked(a, b);
    }

    public static void saturatedProductWide(Int128 out, long aHigh, long aLow, long bHigh, long bLow) {
        out.setSaturatedProduct(aHigh, aLow, bHigh, bLow);
    }

    /** Divides toward zero. */
    public static long quotientChecked(long a, long b) {
        requireDivisor(b != 0);
        return b == -1 ? Math.negateExact(a) : a / b;
    }

    public static void quotientWide(Int128 out, long aHigh, long aLow, long bHigh, long bLow) {
        if (Int128.fitsLong(aHigh, aLow) && Int128.fitsLong(bHigh, bLow) && aLow != Long.MIN_VALUE) {
            long quotient = quotientChecked(aLow, bLow);
            out.set(quotient >> 63, quotient);
        } else {
            out.set(Int128.toBigInteger(aHigh, aLow).divide(divisor(bHigh, bLow)));
        }
    }

    public static long remainder(long a, long b) {
        requireDivisor(b != 0);
        return a % b;
    }

    public static void remainderWide(Int128 out, long aHigh, long aLow, long bHigh, long bLow) {
        out.set(Int128.toBigInteger(aHigh, aLow).remainder(divisor(bHigh, bLow)));
    }

    /** Gives {@code a * 10^digits / b}, rounded half away from zero. */
    public static long scaledQuotientChecked(long a, long b, long digits) {
        if (digits > Type.LONG_PRECISION) {
            throw new ArithmeticException();
        }
        long dividend = Math.multiplyExact(a, POWER_LOWS[(int) digits]);
        long quotient = quotientChecked(dividend, b);
        long rest = Math.abs(dividend - quotient * b);
        long roundsAway = ~(rest - (Math.absExact(b) - rest)) >> 63;
        return quotient + (roundsAway & (((dividend ^ b) >> 63) | 1));
    }

    public static void scaledQuotientWide(
            Int128 out, long aHigh, long aLow, long bHigh, long bLow, long digitsHigh, long digits) {
        // A loop stays wide once one row has needed that, so most of its rows may not.
        if (digits <= Type.LONG_PRECISION && Int128.fitsLong(bHigh, bLow) && bLow != Long.MIN_VALUE) {
            if (Int128.fitsLong(aHigh, aLow) && Int128.hasAtMostDigits(aLow, Type.LONG_PRECISION - (int) digits)) {
                long quotient = scaledQuotientChecked(aLow, bLow, digits);
                out.set(quotient >> 63, quotient);
                return;
            }
        }
        BigDecimal dividend = new BigDecimal(Int128.toBigInteger(aHigh, aLow).multiply(POWERS_OF_TEN[(int) digits]));
        out.set(dividend.divide(new BigDecimal(divisor(bHigh, bLow)), 0, RoundingMode.HALF_UP)
                .unscaledValue());
    }

    public static long abs(long a) {
        return Math.abs(a);
    }

    public static long absChecked(long a) {
        return Math.absExact(a);
    }

    public static void absWide(Int128 out, long high, long low) {
        long sign = high >> 63;
        out.setDifference(high ^ sign, low ^ sign, sign, sign);
    }

    public static long sign(long a) {
        return Long.signum(a);
    }

    public static long signWide(long high, long low) {
        return Long.signum(Ordering.compare(high, low, 0, 0));
    }

    /** Drops so many last digits, rounding by the {@link RoundingMode} of this ordinal: DOWN, FLOOR, CEILING or HALF_UP. */
    public static long shiftDigits(long value, long digits, long mode) {
        if (digits > Type.LONG_PRECISION) {
            return shifted(BigInteger.valueOf(value), digits, mode).longValueExact();
        }
        long unit = POWER_LOWS[(int) digits];
        long kept = value / unit;
        long rest = value - kept * unit;
        return kept
                + switch (ROUNDING_MODES[(int) mode]) {
                    case FLOOR -> rest >> 63;
                    case CEILING -> -rest >>> 63;
                    case HALF_UP -> ((unit - 1 - 2 * rest) >>> 63) + ((unit - 1 + 2 * rest) >> 63);
                    default -> 0;
                };
    }

    public static void shiftDigitsWide(
            Int128 out, long high, long low, long digitsHigh, long digits, long modeHigh, long mode) {
        out.set(shifted(Int128.toBigInteger(high, low), digits, mode));
    }

    private static BigInteger shifted(BigInteger value, long digits, long mode) {
        return new BigDecimal(value, (int) digits)
                .setScale(0, ROUNDING_MODES[(int) mode])
                .unscaledValue();
    }

    /** Passes a value that lies in a range of {@code long}s. */
    public static long within(long value, long min, long max) {
        if (value < min || value > max) {
            throw outside(min, max);
        }
        return value;
    }

    public static void withinWide(Int128 out, long high, long low, long minHigh, long min, long maxHigh, long max) {
        if (!Int128.fitsLong(high, low)) {
            throw outside(min, max);
        }
        out.set(high, within(low, min, max));
    }

    /** Passes a value of at most so many digits. */
    public static long withinDigits(long value, long digits) {
        if (digits <= Type.LONG_PRECISION && !Int128.hasAtMostDigits(value, (int) digits)) {
            throw tooManyDigits(digits);
        }
        return value;
    }

    public static void withinDigitsWide(Int128 out, long high, long low, long digitsHigh, long digits) {
        // The high half alone shows most values to be well within.
        if ((high ^ (high >> 63)) >= POWER_HIGHS[(int) digits]) {
            absWide(out, high, low);
            if (Ordering.compare(out.high(), out.low(), POWER_HIGHS[(int) digits], POWER_LOWS[(int) digits]) >= 0) {
                throw tooManyDigits(digits);
            }
        }
        out.set(high, low);
    }

    /** The value of the four words that {@link Accumulator#SUM} keeps. */
    public static long totalChecked(long low, long lowCarry, long high, long highCarry) {
        if ((lowCarry | high | highCarry) != 0) {
            throw new ArithmeticException();
        }
        return low;
    }

    public static void totalWide(
            Int128 out,
            long lowSign,
            long low,
            long lowCarrySign,
            long lowCarry,
            long highSign,
            long high,
            long highCarrySign,
            long highCarry) {
        out.setSum(highSign + highCarry, high, lowCarrySign, lowCarry);
        out.setSum(out.high(), out.low(), lowSign, lowSign);
        Int128.requireFit(Int128.fitsLong(out.high(), out.low()));
        out.set(out.low(), low);
    }

    /** Ten to a power of at most 18. */
    static long powerOfTen(int power) {
        return POWER_LOWS[power];
    }

    static void requireDivisor(boolean isNonZero) {
        if (!isNonZero) {
            throw new QueryException(ErrorCategory.DIVISION_BY_ZERO, "division by zero");
        }
    }

    private static BigInteger divisor(long high, long low) {
        requireDivisor((high | low) != 0);
        return Int128.toBigInteger(high, low);
    }

    private static QueryException tooManyDigits(long digits) {
        return new QueryException(
                ErrorCategory.OVERFLOW,
                "a result needs more than the " + digits
                        + " digits of its type; lower its scale or cast to a wider type");
    }

    private static QueryException outside(long min, long max) {
        return new QueryException(
                ErrorCategory.OVERFLOW,
                "a result is outside its type's range of " + min + " to " + max + "; cast to a wider type first");
    }
}
