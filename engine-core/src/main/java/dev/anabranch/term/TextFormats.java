package dev.anabranch.term;

import dev.anabranch.type.Int128;
import dev.anabranch.type.JavaValues;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;

/** Casts to VARCHAR, as {@link Routine} describes them. */
public final class TextFormats {
    private static final int MOST_DOUBLE_DIGITS = 17;

    private TextFormats() {}

    public static void printBoolean(TextSlot out, long truth) {
        out.append(truth == 0 ? "false" : "true");
    }

    public static void printExact(TextSlot out, long unscaled, long scale) {
        int digits = 1;
        for (long rest = unscaled / 10; rest != 0; rest /= 10) {
            digits++;
        }
        digits = Math.max(digits, (int) scale + 1);
        if (unscaled < 0) {
            out.appendCodePoint('-');
        }
        out.extend(digits + (scale > 0 ? 1 : 0));
        byte[] text = out.bytes();
        int at = out.end();
        long rest = unscaled;
        for (int i = 0; i < digits; i++, rest /= 10) {
            if (i == scale && i > 0) {
                text[--at] = '.';
            }
            text[--at] = (byte) ('0' + Math.abs(rest % 10));
        }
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
        BigDecimal decimal = shortest(Math.abs(value));
        int exponent = decimal.precision() - decimal.scale() - 1;
        if (exponent >= -4 && exponent < 16) {
            out.append(decimal.toPlainString());
            out.append(decimal.scale() > 0 ? "" : ".0");
        } else {
            out.append(decimal.movePointLeft(exponent).stripTrailingZeros().toPlainString());
            out.append((exponent < 0 ? "e-" : "e+") + (Math.abs(exponent) < 10 ? "0" : "") + Math.abs(exponent));
        }
    }

    /** Unlike {@link Double#toString}, this is the same on every JDK. A normal double tells all 15-digit numbers apart. */
    private static BigDecimal shortest(double value) {
        BigDecimal exact = new BigDecimal(value);
        for (int digits = value < Double.MIN_NORMAL ? 1 : 15; ; digits++) {
            BigDecimal rounded = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
            if (digits == MOST_DOUBLE_DIGITS || rounded.doubleValue() == value) {
                return rounded.stripTrailingZeros();
            }
        }
    }

    public static void printDate(TextSlot out, long day) {
        out.append(LocalDate.ofEpochDay(day).toString());
    }

    public static void printTimestamp(TextSlot out, long micros) {
        printDate(out, Times.dayOf(micros));
        out.append(" ");
        out.append(DateTimeFormatter.ISO_LOCAL_TIME.format(
                LocalTime.ofNanoOfDay(1000 * Math.floorMod(micros, JavaValues.MICROS_PER_DAY))));
    }
}
