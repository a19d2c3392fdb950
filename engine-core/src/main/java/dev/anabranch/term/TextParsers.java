package dev.anabranch.term;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.type.Int128;
import dev.anabranch.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Casts from VARCHAR, as {@link Routine} describes them. White space around a value is ignored. */
public final class TextParsers {
    /** Parsing a number takes time that grows with the square of its length. */
    private static final int MAX_CHARACTERS = 2000;

    private static final int QUOTED_CHARACTERS = 50;
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d{1,9})?");
    private static final Pattern TIME = Pattern.compile("([+-]?\\d{1,9})-(\\d\\d?)-(\\d\\d?)(?:[ T](.+))?");

    private TextParsers() {}

    public static long parseBoolean(byte[] bytes, int start, int end) {
        String text = text(bytes, start, end, "BOOLEAN");
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "1" -> -1;
            case "false", "f", "no", "n", "0" -> 0;
            default -> throw invalid(text, "BOOLEAN");
        };
    }

    /** The unscaled digits at a scale, rounded half away from zero. */
    public static long parseExactChecked(byte[] bytes, int start, int end, long scale) {
        if (scale == 0 && start < end && end - start <= Type.LONG_PRECISION) {
            long value = 0;
            int at = start;
            for (; at < end && bytes[at] >= '0' && bytes[at] <= '9'; at++) {
                value = 10 * value + (bytes[at] - '0');
            }
            if (at == end) {
                return value;
            }
        }
        return unscaled(bytes, start, end, scale).longValueExact();
    }

    public static void parseExactWide(Int128 out, byte[] bytes, int start, int end, long scaleHigh, long scale) {
        out.set(unscaled(bytes, start, end, scale));
    }

    private static BigInteger unscaled(byte[] bytes, int start, int end, long scale) {
        BigDecimal number = new BigDecimal(requireNumber(text(bytes, start, end, "number")));
        long wholeDigits = number.precision() - (long) number.scale() + scale;
        if (number.signum() == 0 || wholeDigits < 0) {
            return BigInteger.ZERO;
        }
        Int128.requireFit(wholeDigits <= Type.MAX_PRECISION);
        return number.setScale((int) scale, RoundingMode.HALF_UP).unscaledValue();
    }

    public static double parseDouble(byte[] bytes, int start, int end) {
        String text = text(bytes, start, end, "number");
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "nan", "+nan", "-nan" -> Double.NaN;
            case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
            case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
            default -> Double.parseDouble(requireNumber(text));
        };
    }

    private static String requireNumber(String text) {
        if (!NUMBER.matcher(text).matches()) {
            throw invalid(text, "number");
        }
        return text;
    }

    public static long parseDate(byte[] bytes, int start, int end) {
        return time(bytes, start, end, "DATE").toLocalDate().toEpochDay();
    }

    public static long parseTimestamp(byte[] bytes, int start, int end) {
        LocalDateTime time = time(bytes, start, end, "TIMESTAMP");
        return Times.timeOf(time.toLocalDate().toEpochDay(), time.toLocalTime().toNanoOfDay() / 1000, 1);
    }

    private static LocalDateTime time(byte[] bytes, int start, int end, String wanted) {
        String text = text(bytes, start, end, wanted);
        Matcher parts = TIME.matcher(text);
        if (!parts.matches()) {
            throw invalid(text, wanted);
        }
        try {
            return LocalDate.of(
                            Integer.parseInt(parts.group(1)),
                            Integer.parseInt(parts.group(2)),
                            Integer.parseInt(parts.group(3)))
                    .atTime(parts.group(4) == null ? LocalTime.MIDNIGHT : LocalTime.parse(parts.group(4)));
        } catch (DateTimeException e) {
            throw invalid(text, wanted);
        }
    }

    private static String text(byte[] bytes, int start, int end, String wanted) {
        String text = new String(bytes, start, end - start, StandardCharsets.UTF_8).strip();
        if (text.length() > MAX_CHARACTERS) {
            throw invalid(text, wanted + " of at most " + MAX_CHARACTERS + " characters");
        }
        return text;
    }

    private static QueryException invalid(String text, String wanted) {
        String quoted = text.length() > QUOTED_CHARACTERS ? text.substring(0, QUOTED_CHARACTERS) + "..." : text;
        return new QueryException(ErrorCategory.INVALID_VALUE, "the text '" + quoted + "' is not a " + wanted);
    }
}
