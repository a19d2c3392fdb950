package dev.anabranch.type;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Converts between Java objects and the numbers that stand for them in vectors. */
public final class JavaValues {
    public static final long MICROS_PER_DAY = 86_400_000_000L;
    private static final long MICROS_PER_SECOND = 1_000_000;

    private JavaValues() {}

    /** The type of a literal. A decimal gets just the digits that it has. */
    public static Type typeOf(Object value) {
        return switch (value) {
            case Boolean _ -> Type.BOOLEAN;
            case Integer _, Short _, Byte _ -> Type.INT;
            case Long _ -> Type.BIGINT;
            case Double _, Float _ -> Type.DOUBLE;
            case BigDecimal decimal -> typeOfDecimal(decimal);
            case LocalDate _ -> Type.DATE;
            case LocalDateTime _ -> Type.TIMESTAMP;
            case String _ -> Type.VARCHAR;
            case byte[] _ -> Type.VARBINARY;
            default ->
                throw new QueryException(
                        ErrorCategory.INVALID_VALUE,
                        "a " + value.getClass().getName()
                                + " has no SQL type; use Boolean, Integer, Long, Double, BigDecimal,"
                                + " LocalDate, LocalDateTime, String or byte[]");
        };
    }

    private static Type typeOfDecimal(BigDecimal decimal) {
        int scale = Math.max(0, decimal.scale());
        long whole = decimal.signum() == 0 ? 0 : Math.max(0, (long) decimal.precision() - decimal.scale());
        if (whole + scale > Type.MAX_PRECISION) {
            throw new QueryException(
                    ErrorCategory.INVALID_VALUE,
                    decimal + " has more than the 38 digits of a DECIMAL; round it or use a double");
        }
        return Type.decimal(Math.max(1, (int) whole + scale), scale);
    }

    /** The word for a value of a type that is not bytes or DECIMAL. Refuses what the type cannot hold exactly. */
    public static long toWord(Type type, Object value) {
        Type given = typeOf(value);
        if (!given.equals(type) && !(given.isInteger() && type.isNumeric())) {
            throw mismatch(type, value);
        }
        try {
            return switch (type.kind()) {
                case BOOLEAN -> (Boolean) value ? 1 : 0;
                case INT -> Math.toIntExact(((Number) value).longValue());
                case DOUBLE ->
                    Double.doubleToRawLongBits(
                            given.isDouble()
                                    ? ((Number) value).doubleValue()
                                    : toDoubleExact(((Number) value).longValue()));
                case DATE -> Math.toIntExact(((LocalDate) value).toEpochDay());
                case TIMESTAMP -> toMicros((LocalDateTime) value);
                default -> ((Number) value).longValue();
            };
        } catch (ArithmeticException e) {
            throw doesNotFit(type, value);
        }
    }

    private static double toDoubleExact(long value) {
        double nearest = (double) value;
        if (nearest == 0x1p63 || (long) nearest != value) {
            throw doesNotFit(Type.DOUBLE, value);
        }
        return nearest;
    }

    private static long toMicros(LocalDateTime time) {
        if (!time.equals(time.truncatedTo(ChronoUnit.MICROS))) {
            throw new QueryException(
                    ErrorCategory.INVALID_VALUE, time + " is finer than a TIMESTAMP; truncate it to microseconds");
        }
        // Before 1970 it counts back from the next second, since the start of the earliest one does not fit.
        long seconds = time.toEpochSecond(ZoneOffset.UTC);
        long borrowed = seconds < 0 ? 1 : 0;
        return Math.addExact(
                Math.multiplyExact(seconds + borrowed, MICROS_PER_SECOND),
                time.getLong(ChronoField.MICRO_OF_SECOND) - borrowed * MICROS_PER_SECOND);
    }

    /** The digits of a decimal or integer at a DECIMAL type's scale. Refuses to round. */
    public static BigInteger toUnscaled(Type type, Object value) {
        if (!(value instanceof BigDecimal) && !typeOf(value).isInteger()) {
            throw mismatch(type, value);
        }
        BigDecimal decimal = value instanceof BigDecimal d ? d : BigDecimal.valueOf(((Number) value).longValue());
        if (decimal.signum() == 0) {
            return BigInteger.ZERO;
        }
        boolean tooFine =
                decimal.scale() > type.scale() && decimal.stripTrailingZeros().scale() > type.scale();
        if (tooFine || (long) decimal.precision() - decimal.scale() > type.precision() - type.scale()) {
            throw doesNotFit(type, value);
        }
        return decimal.setScale(type.scale(), RoundingMode.UNNECESSARY).unscaledValue();
    }

    /** The bytes of a VARBINARY, or the UTF-8 of a VARCHAR. Refuses text that is not Unicode. */
    public static byte[] toBytes(Type type, Object value) {
        if (!typeOf(value).equals(type)) {
            throw mismatch(type, value);
        }
        return value instanceof String text ? toUtf8(text) : (byte[]) value;
    }

    private static byte[] toUtf8(String text) {
        try {
            ByteBuffer encoded = StandardCharsets.UTF_8.newEncoder().encode(CharBuffer.wrap(text.toCharArray()));
            byte[] bytes = new byte[encoded.remaining()];
            encoded.get(bytes);
            return bytes;
        } catch (CharacterCodingException e) {
            throw new QueryException(
                    ErrorCategory.INVALID_VALUE,
                    "text with half of a surrogate pair is not Unicode; repair it or use VARBINARY",
                    e);
        }
    }

    /** The Java object for a value of a fixed-width type, given as 128 bits. */
    public static Object fromWords(Type type, long high, long low) {
        return switch (type.kind()) {
            case BOOLEAN -> low != 0;
            case INT -> (int) low;
            case BIGINT -> low;
            case DOUBLE -> Double.longBitsToDouble(low);
            case DECIMAL -> toDecimal(type, high, low);
            case DATE -> LocalDate.ofEpochDay(low);
            case TIMESTAMP ->
                LocalDateTime.ofEpochSecond(
                        Math.floorDiv(low, MICROS_PER_SECOND),
                        (int) Math.floorMod(low, MICROS_PER_SECOND) * 1000,
                        ZoneOffset.UTC);
            case VARCHAR, VARBINARY -> throw new IllegalArgumentException(type + " is not held in words");
        };
    }

    public static BigDecimal toDecimal(Type type, long high, long low) {
        return Int128.fitsLong(high, low)
                ? BigDecimal.valueOf(low, type.scale())
                : new BigDecimal(Int128.toBigInteger(high, low), type.scale());
    }

    /** A value as plain text, for plans and printed rows. */
    public static String format(@Nullable Object value) {
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        }
        if (value instanceof byte[] bytes) {
            return "x'" + HexFormat.of().formatHex(bytes) + "'";
        }
        return value == null ? "NULL" : value.toString();
    }

    private static QueryException mismatch(Type type, Object value) {
        return new QueryException(
                ErrorCategory.INVALID_VALUE,
                type + " cannot hold a value of the class " + value.getClass().getSimpleName());
    }

    private static QueryException doesNotFit(Type type, Object value) {
        return new QueryException(ErrorCategory.INVALID_VALUE, value + " does not fit " + type);
    }
}
