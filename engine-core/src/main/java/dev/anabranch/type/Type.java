package dev.anabranch.type;

import dev.anabranch.error.QueryException;
import java.util.Optional;

/**
 * A logical type. How its values lie in memory is a separate matter, decided vector by vector.
 *
 * @param precision the most decimal digits of an exact number, otherwise 0
 * @param scale the digits after a decimal's point, otherwise 0
 */
public record Type(Kind kind, int precision, int scale) {
    public static final int MAX_PRECISION = 38;

    /** Every number of this many digits fits a {@code long}. */
    public static final int LONG_PRECISION = 18;

    public static final Type BOOLEAN = new Type(Kind.BOOLEAN, 0, 0);
    public static final Type INT = new Type(Kind.INT, 10, 0);
    public static final Type BIGINT = new Type(Kind.BIGINT, 19, 0);
    public static final Type DOUBLE = new Type(Kind.DOUBLE, 0, 0);

    /** Days since 1970-01-01. */
    public static final Type DATE = new Type(Kind.DATE, 0, 0);

    /** Microseconds since 1970-01-01T00:00, in no time zone. */
    public static final Type TIMESTAMP = new Type(Kind.TIMESTAMP, 0, 0);

    /** UTF-8 text, ordered by code point. */
    public static final Type VARCHAR = new Type(Kind.VARCHAR, 0, 0);

    public static final Type VARBINARY = new Type(Kind.VARBINARY, 0, 0);

    /** A type without its parameters. */
    public enum Kind {
        BOOLEAN,
        INT,
        BIGINT,
        DOUBLE,
        DECIMAL,
        DATE,
        TIMESTAMP,
        VARCHAR,
        VARBINARY
    }

    public Type {
        boolean valid = switch (kind) {
            case DECIMAL -> precision >= 1 && precision <= MAX_PRECISION && scale >= 0 && scale <= precision;
            case INT -> precision == 10 && scale == 0;
            case BIGINT -> precision == 19 && scale == 0;
            default -> precision == 0 && scale == 0;
        };
        if (!valid) {
            throw QueryException.invalidPlan("there is no type " + kind + "(" + precision + "," + scale
                    + "); a DECIMAL has 1 to 38 digits, of which 0 to all follow the point");
        }
    }

    public static Type decimal(int precision, int scale) {
        return new Type(Kind.DECIMAL, precision, scale);
    }

    public boolean isInteger() {
        return kind == Kind.INT || kind == Kind.BIGINT;
    }

    /** Whether this is an integer or a decimal. */
    public boolean isExact() {
        return isInteger() || kind == Kind.DECIMAL;
    }

    public boolean isDouble() {
        return kind == Kind.DOUBLE;
    }

    public boolean isNumeric() {
        return isExact() || isDouble();
    }

    /** Whether values are byte strings: VARCHAR or VARBINARY. */
    public boolean isBytes() {
        return kind == Kind.VARCHAR || kind == Kind.VARBINARY;
    }

    /** Whether a value may need 128 bits. */
    public boolean isWide() {
        return kind == Kind.DECIMAL && precision > LONG_PRECISION;
    }

    /** Whether every value is one {@code long}, in the order of the values. */
    public boolean isOneInteger() {
        return !isBytes() && !isDouble() && !isWide();
    }

    /** Whether equal values of both types are the same bits, so that they compare and hash with no cast. */
    public boolean isStoredLike(Type other) {
        return (isExact() && other.isExact()) ? scale == other.scale : kind == other.kind;
    }

    /** The type in which values of this and the other are compared or mixed, if there is one. */
    public Optional<Type> commonWith(Type other) {
        if (equals(other)) {
            return Optional.of(this);
        }
        if (isInteger() && other.isInteger()) {
            return Optional.of(BIGINT);
        }
        if (isExact() && other.isExact()) {
            int fraction = Math.max(scale, other.scale);
            int whole = Math.max(precision - scale, other.precision - other.scale);
            return Optional.of(decimal(Math.min(MAX_PRECISION, whole + fraction), fraction));
        }
        if (isNumeric() && other.isNumeric()) {
            return Optional.of(DOUBLE);
        }
        boolean times = (equals(DATE) && other.equals(TIMESTAMP)) || (equals(TIMESTAMP) && other.equals(DATE));
        return times ? Optional.of(TIMESTAMP) : Optional.empty();
    }

    @Override
    public String toString() {
        return kind == Kind.DECIMAL ? "DECIMAL(" + precision + "," + scale + ")" : kind.name();
    }
}
