package dev.anabranch.term;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.type.Int128;
import dev.anabranch.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Casts from VARCHAR to numbers and BOOLEAN, as {@link Routine} describes them. White space around a value is ignored. */
public final class TextParsers {
    /** Parsing a number takes time that grows with the square of its length. */
    private static final int MAX_CHARACTERS = 2000;

    private static final int QUOTED_CHARACTERS = 50;
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d{1,9})?");
    private static final List<String> TRUE = List.of("true", "t", "yes", "y", "1");
    private static final List<String> FALSE = List.of("false", "f", "no", "n", "0");
    private static final long NOT_PLAIN = Long.MIN_VALUE;

    private TextParsers() {}

    public static long parseBoolean(byte[] bytes, int start, int end) {
        int from = skipSpace(bytes, start, end);
        int to = dropSpace(bytes, from, end);
        for (int i = 0; i < TRUE.size(); i++) {
            if (spells(TRUE.get(i), bytes, from, to)) {
                return -1;
            } else if (spells(FALSE.get(i), bytes, from, to)) {
                return 0;
            }
        }
        throw invalid(bytes, start, end, "BOOLEAN");
    }

    private static boolean spells(String word, byte[] bytes, int start, int end) {
        boolean same = word.length() == end - start;
        for (int i = 0; same && i < word.length(); i++) {
            same = bytes[start + i] > 0 && Character.toLowerCase(bytes[start + i]) == word.charAt(i);
        }
        return same;
    }

    /** The digits of a number of at most 18 with no more than a minus sign and a point, which most are; else NOT_PLAIN. */
    private static long plainDigits(byte[] bytes, int start, int end) {
        boolean negative = start < end && bytes[start] == '-';
        int first = negative ? start + 1 : start;
        int points = 0;
        long value = 0;
        for (int at = first; at < end; at++) {
            int digit = bytes[at] - '0';
            if (digit >= 0 && digit <= 9) {
                value = 10 * value + digit;
            } else if (bytes[at] != '.' || ++points > 1) {
                return NOT_PLAIN;
            }
        }
        int digits = end - first - points;
        return digits == 0 || digits > Type.LONG_PRECISION ? NOT_PLAIN : negative ? -value : value;
    }

    private static int placesAfterPoint(byte[] bytes, int start, int end) {
        for (int at = end - 1; at >= start; at--) {
            if (bytes[at] == '.') {
                return end - 1 - at;
            }
        }
        return 0;
    }

    /** The unscaled digits at a scale, rounded half away from zero. */
    public static long parseExactChecked(byte[] bytes, int start, int end, long scale) {
        long digits = plainDigits(bytes, start, end);
        if (digits == NOT_PLAIN || scale > Type.LONG_PRECISION) {
            return unscaled(bytes, start, end, scale).longValueExact();
        }
        int missing = (int) scale - placesAfterPoint(bytes, start, end);
        return missing >= 0
                ? Math.multiplyExact(digits, ExactMath.powerOfTen(missing))
                : ExactMath.scaledQuotientChecked(digits, ExactMath.powerOfTen(-missing), 0);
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
        long digits = plainDigits(bytes, start, end);
        if (digits != NOT_PLAIN) {
            double magnitude = DecimalDoubles.nearest(Math.abs(digits), placesAfterPoint(bytes, start, end));
            return bytes[start] == '-' ? -magnitude : magnitude;
        }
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

    /** Where a text starts, without white space. */
    static int skipSpace(byte[] bytes, int start, int end) {
        int at = start;
        while (at < end && Character.isWhitespace(Utf8.codePointAt(bytes, at))) {
            at += Utf8.width(bytes[at]);
        }
        return at;
    }

    /** Where it ends, without white space. */
    static int dropSpace(byte[] bytes, int start, int end) {
        int at = end;
        while (at > start && Character.isWhitespace(Utf8.codePointAt(bytes, Utf8.backward(bytes, start, at, 1)))) {
            at = Utf8.backward(bytes, start, at, 1);
        }
        return at;
    }

    static QueryException invalid(byte[] bytes, int start, int end, String wanted) {
        return invalid(text(bytes, start, end, wanted), wanted);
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
