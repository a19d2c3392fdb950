package dev.anabranch.term;

import dev.anabranch.type.Int128;
import java.math.BigDecimal;

/** Casts to VARCHAR, as {@link Routine} describes them. */
public final class TextFormats {
    private static final long MICROS_PER_SECOND = 1_000_000;

    private TextFormats() {}

    public static void printBoolean(TextSlot out, long truth) {
        out.append(truth == 0 ? "false" : "true");
    }

    public static void printExact(TextSlot out, long unscaled, long scale) {
        if (unscaled == Long.MIN_VALUE) {
            out.append(BigDecimal.valueOf(unscaled, (int) scale).toPlainString());
            return;
        }
        long magnitude = Math.abs(unscaled);
        int sign = (int) (unscaled >>> 63);
        int point = scale > 0 ? 1 : 0;
        int whole = Math.max(1, countDigits(magnitude) - (int) scale);
        int at = out.extend(sign + whole + point + (int) scale);
        byte[] text = out.bytes();
        text[at] = '-';
        long rest = writeDigits(text, at + sign + whole + point, (int) scale, magnitude);
        if (scale > 0) {
            text[at + sign + whole] = '.';
        }
        writeDigits(text, at + sign, whole, rest);
    }

    private static int countDigits(long magnitude) {
        // 1233 / 4096 is just below the decimal digits in a bit.
        int least = ((Long.SIZE - Long.numberOfLeadingZeros(magnitude)) * 1233) >> 12;
        return least + (int) ((ExactMath.powerOfTen(least) - 1 - magnitude) >>> 63);
    }

    /** Writes the last so many digits of a number that is not negative, and returns the others. */
    private static long writeDigits(byte[] text, int start, int count, long number) {
        long rest = number;
        int at = start + count;
        for (; at - start >= 2; rest /= 100) {
            int pair = (int) (rest % 100);
            int tens = (pair * 103) >> 10;
            text[--at] = (byte) ('0' + pair - 10 * tens);
            text[--at] = (byte) ('0' + tens);
        }
        if (at > start) {
            text[start] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        return rest;
    }

    private static void printField(TextSlot out, char separator, int digits, long value) {
        int at = out.extend(1 + digits);
        out.bytes()[at] = (byte) separator;
        writeDigits(out.bytes(), at + 1, digits, value);
    }

    public static void printExactWide(TextSlot out, long high, long low, long scaleHigh, long scale) {
        out.append(new BigDecimal(Int128.toBigInteger(high, low), (int) scale).toPlainString());
    }

    public static void printDouble(TextSlot out, double value) {
        if (Double.isNaN(value)) {
            out.append("nan");
            return;
        }
        out.append(Math.copySign(1, value) < 0 ? "-" : "");
        if (Double.isInfinite(value)) {
            out.append("inf");
            return;
        }
        DecimalDoubles.shortest(Math.abs(value), out, TextFormats::printDigits);
    }

    private static void printDigits(TextSlot out, long unscaled, int scale) {
        long digits = unscaled;
        int places = digits == 0 ? 0 : scale;
        for (; digits != 0 && digits % 10 == 0; digits /= 10) {
            places--;
        }
        int exponent = digits == 0 ? 0 : countDigits(digits) - places - 1;
        if (exponent < -4 || exponent >= 16) {
            printExact(out, digits, (long) exponent + places);
            out.append("e");
            printField(out, exponent < 0 ? '-' : '+', Math.abs(exponent) < 100 ? 2 : 3, Math.abs(exponent));
        } else if (places > 0) {
            printExact(out, digits, places);
        } else {
            printExact(out, digits * ExactMath.powerOfTen(1 - places), 1);
        }
    }

    /** As in ISO 8601, a year has at least four digits, and a sign if it is negative or has more. */
    public static void printDate(TextSlot out, long day) {
        long year = TimeFields.year(day);
        if (year < 0 || year > 9999) {
            printField(out, year < 0 ? '-' : '+', Math.max(4, countDigits(Math.abs(year))), Math.abs(year));
        } else {
            int at = out.extend(4);
            writeDigits(out.bytes(), at, 4, year);
        }
        printField(out, '-', 2, TimeFields.month(day));
        printField(out, '-', 2, TimeFields.dayOfMonth(day));
    }

    public static void printTimestamp(TextSlot out, long micros) {
        printDate(out, Times.dayOf(micros));
        printField(out, ' ', 2, TimeFields.hour(micros));
        printField(out, ':', 2, TimeFields.minute(micros));
        printField(out, ':', 2, TimeFields.second(micros));
        long fraction = Math.floorMod(micros, MICROS_PER_SECOND);
        if (fraction != 0) {
            int digits = 6;
            for (; fraction % 10 == 0; fraction /= 10) {
                digits--;
            }
            printField(out, '.', digits, fraction);
        }
    }
}
