package dev.anabranch.calcite.translate;

import dev.anabranch.error.QueryException;
import dev.anabranch.type.JavaValues;
import dev.anabranch.type.Type;
import dev.anabranch.vector.RowWriter;
import dev.anabranch.vector.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactoryImpl;
import org.apache.calcite.runtime.SqlFunctions;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** How the values of one type pass between vectors and the Java objects that Calcite computes with. */
public enum Codec {
    NULL,
    BOOLEAN,
    BYTE,
    SHORT,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    DECIMAL,
    TEXT,
    CHARACTER,
    BINARY,
    /** Days, as an {@code Integer}. */
    DATE,
    /** Milliseconds, as a {@code Long}. */
    TIMESTAMP,
    /** This and the next two are fields of Java classes, which keep their {@code java.sql} objects. */
    SQL_DATE,
    SQL_TIME,
    SQL_TIMESTAMP;

    /** A parameter's timestamp that is finer than Calcite's. */
    public record FineTime(long millis, int micros) {}

    private static final long MICROS_PER_MILLI = 1000;
    private static final Map<Class<?>, Codec> OF_CLASS = Map.of(
            char.class, CHARACTER,
            Character.class, CHARACTER,
            java.sql.Date.class, SQL_DATE,
            java.sql.Time.class, SQL_TIME,
            Timestamp.class, SQL_TIMESTAMP);

    /** Refuses a type that the engine cannot hold. */
    public static Codec of(RelDataType type) {
        Type held = SqlTypes.toEngine(type);
        if (type instanceof RelDataTypeFactoryImpl.JavaType java) {
            Class<?> javaClass = java.getJavaClass();
            if (OF_CLASS.containsKey(javaClass)) {
                return OF_CLASS.get(javaClass);
            } else if (SqlTypeUtil.isDatetime(type) || javaClass.isArray()) {
                throw QueryException.invalidPlan("the engine has no type " + type);
            }
        }
        return switch (type.getSqlTypeName()) {
            case NULL -> NULL;
            case TINYINT -> BYTE;
            case SMALLINT -> SHORT;
            case REAL -> FLOAT;
            default ->
                switch (held.kind()) {
                    case BOOLEAN -> BOOLEAN;
                    case INT -> INT;
                    case BIGINT -> LONG;
                    case DOUBLE -> DOUBLE;
                    case DECIMAL -> DECIMAL;
                    case DATE -> DATE;
                    case TIMESTAMP -> TIMESTAMP;
                    case VARCHAR -> TEXT;
                    case VARBINARY -> BINARY;
                };
        };
    }

    public static Codec[] ofFields(RelDataType row) {
        return row.getFieldList().stream().map(field -> of(field.getType())).toArray(Codec[]::new);
    }

    /** A value as Calcite holds it. */
    public @Nullable Object read(Vector vector, int row) {
        if (vector.isNull(row)) {
            return null;
        }
        return switch (this) {
            case NULL -> null;
            case BOOLEAN -> vector.getLong(row) != 0;
            case BYTE -> (byte) vector.getLong(row);
            case SHORT -> (short) vector.getLong(row);
            case INT, DATE -> (int) vector.getLong(row);
            case LONG -> vector.getLong(row);
            case FLOAT -> (float) vector.getDouble(row);
            case DOUBLE -> vector.getDouble(row);
            case DECIMAL, TEXT -> vector.get(row);
            case CHARACTER -> String.valueOf(vector.get(row)).charAt(0);
            case BINARY -> new ByteString((byte[]) Objects.requireNonNull(vector.get(row)));
            case TIMESTAMP -> millis(vector, row);
            case SQL_DATE -> SqlFunctions.internalToDate((int) vector.getLong(row));
            case SQL_TIME -> SqlFunctions.internalToTime((int) vector.getLong(row));
            case SQL_TIMESTAMP -> SqlFunctions.internalToTimestamp(millis(vector, row));
        };
    }

    private static long millis(Vector vector, int row) {
        return Math.floorDiv(vector.getLong(row), MICROS_PER_MILLI);
    }

    /** A value that Calcite has computed, which for a decimal is not at the scale of its type. */
    public static @Nullable Object rounded(@Nullable Object value, Type type) {
        return value instanceof BigDecimal decimal && type.kind() == Type.Kind.DECIMAL
                ? decimal.setScale(type.scale(), RoundingMode.HALF_UP)
                : value;
    }

    /** Sets a column to a value as Calcite holds it. */
    public void write(RowWriter row, int column, Type type, @Nullable Object value) {
        if (value == null) {
            return;
        }
        switch (this) {
            case BYTE, SHORT, INT, LONG, DATE, TIMESTAMP, SQL_DATE, SQL_TIME, SQL_TIMESTAMP ->
                row.setLong(column, toWord(value));
            case FLOAT, DOUBLE -> row.setDouble(column, ((Number) value).doubleValue());
            case TEXT -> writeText(row, column, value.toString());
            case DECIMAL -> writeDecimal(row, column, type, value);
            default -> row.set(column, toEngine(value));
        }
    }

    /** Only text with surrogates needs the writer's check that it is Unicode. */
    static void writeText(RowWriter row, int column, String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                row.set(column, text);
                return;
            }
        }
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        row.setBytes(column, bytes, 0, bytes.length);
    }

    private void writeDecimal(RowWriter row, int column, Type type, Object value) {
        if (value instanceof BigDecimal decimal
                && decimal.scale() == type.scale()
                && decimal.precision() <= Math.min(type.precision(), Type.LONG_PRECISION)) {
            row.setLong(column, decimal.scaleByPowerOfTen(type.scale()).longValue());
        } else {
            row.set(column, toEngine(value));
        }
    }

    /** The Java object by which the engine knows one of Calcite's values. A number keeps its class. */
    public @Nullable Object toEngine(@Nullable Object value) {
        if (value == null) {
            return null;
        } else if (value instanceof FineTime time) {
            Object coarse = toEngine(time.millis);
            return coarse instanceof LocalDateTime whole ? whole.plus(time.micros, ChronoUnit.MICROS) : coarse;
        }
        return switch (this) {
            case NULL -> null;
            case BOOLEAN -> value;
            case BYTE, SHORT, INT, LONG, FLOAT, DOUBLE -> value instanceof java.util.Date ? toWord(value) : value;
            case DECIMAL -> value instanceof Number number ? SqlFunctions.toBigDecimal(number) : value;
            case TEXT, CHARACTER -> value.toString();
            case BINARY -> value instanceof ByteString bytes ? bytes.getBytes() : value;
            case SQL_TIME -> toWord(value);
            case DATE, SQL_DATE -> LocalDate.ofEpochDay(toWord(value));
            case TIMESTAMP, SQL_TIMESTAMP -> JavaValues.fromWords(Type.TIMESTAMP, 0, toWord(value));
        };
    }

    private long toWord(Object value) {
        long word = value instanceof Number number
                ? number.longValue()
                : value instanceof java.sql.Date date
                        ? SqlFunctions.toInt(date)
                        : value instanceof java.sql.Time time ? SqlFunctions.toInt(time) : SqlFunctions.toLong(value);
        return this == TIMESTAMP || this == SQL_TIMESTAMP ? Math.multiplyExact(word, MICROS_PER_MILLI) : word;
    }
}
