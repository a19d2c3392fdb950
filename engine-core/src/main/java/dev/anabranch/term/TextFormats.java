package dev.anabranch.term;

import dev.anabranch.type.Int128;
import dev.anabranch.type.Type;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** Casts to VARCHAR, as {@link Routine} describes them. */
public final class TextFormats {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EIGHT_DIGITS = 100_000_000;
    private static final long MICROS_PER_SECOND = 1_000_000;

    /** A sign, a zero, a point and the most digits that can follow it. */
    static final int MOST_EXACT_BYTES = 3 + Type.MAX_PRECISION;

    private TextFormats() {}

    public static void printBoolean(TextSlot out, long truth) {
        out.append(truth == 0 ? "false" : "true");
    }

    public static void printExact(TextSlot out, long unscaled, long scale) {
        out.reserve(MOST_EXACT_BYTES);
        out.extend(putExact(out.bytes(), out.end(), unscaled, (int) scale) - out.end());
    }

    /** Writes a number, and up to a word past it; returns where it ends. */
    static int putExact(byte[] text, int start, long unscaled, int scale) {
        // The sign is always written and kept only if it is needed, since a branch on it is often mispredicted.
        text[start] = '-';
        int at = start + (int) (unscaled >>> 63);
        long magnitude = Math.abs(unscaled);
        if (unscaled == Long.MIN_VALUE) {
            byte[] plain = BigDecimal.valueOf(unscaled, scale).toPlainString().getBytes(StandardCharsets.US_ASCII);
            System.arraycopy(plain, 0, text, start, plain.length);
            return start + plain.length;
        }
        return magnitude < EIGHT_DIGITS && scale < Long.BYTES
                ? putShort(text, at, (int) magnitude, scale)
                : putLong(text, at, magnitude, scale);
    }

    /** Writes a number whose digits fit one word, which is cut at the point. Returns where it ends. */
    private static int putShort(byte[] text, int at, int magnitude, int scale) {
        long digits = spell(magnitude);
        int wholeDigits = Long.BYTES - scale;
        // Counted from the number, so that the next one's place does not wait for these digits.
        int zeros = Long.BYTES - Math.max(countDigits(magnitude | 1), scale + 1);
        WORDS.set(text, at, digits >>> (Byte.SIZE * zeros));
        int point = at + wholeDigits - zeros;
        if (scale == 0) {
            return point;
        }
        WORDS.set(text, point, '.' | ((digits >>> (Byte.SIZE * wholeDigits)) << Byte.SIZE));
        return point + 1 + scale;
    }

    private static int putLong(byte[] text, int at, long magnitude, int scale) {
        long unit = scale > Type.LONG_PRECISION ? 0 : ExactMath.powerOfTen(scale);
        long whole = unit == 0 ? 0 : magnitude / unit;
        int point = putDigits(text, at, countDigits(whole | 1), whole);
        if (scale == 0) {
            return point;
        }
        text[point] = '.';
        return putDigits(text, point + 1, scale, magnitude - whole * unit);
    }

    private static int countDigits(long magnitude) {
        // 1233 / 4096 is just below the decimal digits in a bit.
        int least = ((Long.SIZE - Long.numberOfLeadingZeros(magnitude)) * 1233) >> 12;
        return least + (int) ((ExactMath.powerOfTen(least) - 1 - magnitude) >>> 63);
    }

    private static void appendDigits(TextSlot out, int count, long number) {
        int at = out.extend(count);
        putDigits(out.bytes(), at, count, number);
    }

    /** Writes a number that is not negative in so many digits, and up to a word past them; returns where they end. */
    private static int putDigits(byte[] text, int at, int count, long number) {
        if (count > Long.BYTES) {
            putManyDigits(text, at, count, number);
        } else {
            WORDS.set(text, at, spell((int) number) >>> (Byte.SIZE * (Long.BYTES - count)));
        }
        return at + count;
    }

    private static void putManyDigits(byte[] text, int at, int count, long number) {
        int last = putDigits(text, at, count - Long.BYTES, number / EIGHT_DIGITS);
        WORDS.set(text, last, spell((int) (number % EIGHT_DIGITS)));
    }

    /**
     * Eight digits, the first in the lowest byte. Each step halves all the fields of the word at once, dividing by a
     * multiplication and a shift that are exact for fields so small.
     */
    private static long spell(int number) {
        long fours = (number / 10_000) | ((long) (number % 10_000) << 32);
        long hundreds = ((fours * 5243) >>> 19) & 0x0000_007F_0000_007FL;
        long pairs = hundreds | ((fours - 100 * hundreds) << 16);
        long tens = ((pairs * 103) >>> 10) & 0x000F_000F_000F_000FL;
        return tens | ((pairs - 10 * tens) << 8) | 0x3030_3030_3030_3030L;
    }

    private static void printField(TextSlot out, char separator, int digits, long value) {
        out.appendCodePoint(separator);
        appendDigits(out, digits, value);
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
            appendDigits(out, 4, year);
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
