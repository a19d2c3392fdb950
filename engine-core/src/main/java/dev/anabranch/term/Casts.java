package dev.anabranch.term;

import dev.anabranch.error.QueryException;
import dev.anabranch.type.JavaValues;
import dev.anabranch.type.Type;
import java.math.BigDecimal;
import java.util.List;

/** Conversions between types. */
public final class Casts {
    private Casts() {}

    /** Converts a term, or refuses if the types have no conversion. */
    public static Term cast(Term term, Type to) {
        Type from = term.type();
        if (from.equals(to)) {
            return term;
        } else if (from.isExact() && to.isExact()) {
            return betweenExact(term, to);
        } else if (from.isExact() && to.isDouble()) {
            return Terms.apply(Routine.TO_DOUBLE, to, term, Terms.bigint(from.scale()));
        } else if (from.isDouble() && to.isExact()) {
            return fit(Terms.apply(Routine.FROM_DOUBLE, unbounded(to.scale()), term, Terms.bigint(to.scale())), to);
        } else if (from.equals(Type.DATE) && to.equals(Type.TIMESTAMP)) {
            return fit(microsOfDate(term), to);
        } else if (from.equals(Type.TIMESTAMP) && to.equals(Type.DATE)) {
            return Terms.apply(Routine.DAY_OF_TIMESTAMP, to, term);
        } else if (from.equals(Type.BOOLEAN) && to.isInteger()) {
            return Terms.apply(Routine.SIGN, to, term);
        } else if (from.isInteger() && to.equals(Type.BOOLEAN)) {
            return Terms.not(Terms.equal(term, Terms.bigint(0)));
        } else if (to.equals(Type.VARCHAR) && !from.isBytes()) {
            return toText(term);
        } else if (from.equals(Type.VARCHAR) && !to.isBytes()) {
            return fromText(term, to);
        }
        throw QueryException.invalidPlan("there is no cast from " + from + " to " + to
                + "; numbers cast to numbers, DATE and TIMESTAMP to each other, BOOLEAN to and from integers,"
                + " and all of these to and from VARCHAR");
    }

    private static Term toText(Term term) {
        return switch (term.type().kind()) {
            case BOOLEAN -> Terms.apply(Routine.PRINT_BOOLEAN, Type.VARCHAR, term);
            case DOUBLE -> Terms.apply(Routine.PRINT_DOUBLE, Type.VARCHAR, term);
            case DATE -> Terms.apply(Routine.PRINT_DATE, Type.VARCHAR, term);
            case TIMESTAMP -> Terms.apply(Routine.PRINT_TIMESTAMP, Type.VARCHAR, term);
            default -> {
                int scale = term.type().scale();
                yield term.type().isWide()
                        ? Terms.apply(Routine.PRINT_EXACT, Type.VARCHAR, term, Terms.bigint(scale))
                        : new Term.Bulk(new ExactText(scale), List.of(term), Type.VARCHAR);
            }
        };
    }

    private static Term fromText(Term text, Type to) {
        return switch (to.kind()) {
            case BOOLEAN -> Terms.apply(Routine.PARSE_BOOLEAN, to, text);
            case DOUBLE -> Terms.apply(Routine.PARSE_DOUBLE, to, text);
            case DATE -> fit(Terms.apply(Routine.PARSE_DATE, Type.BIGINT, text), to);
            case TIMESTAMP -> Terms.apply(Routine.PARSE_TIMESTAMP, to, text);
            default -> fit(Terms.apply(Routine.PARSE_EXACT, unbounded(to.scale()), text, Terms.bigint(to.scale())), to);
        };
    }

    private static Term betweenExact(Term term, Type to) {
        Type from = term.type();
        if (to.scale() < from.scale()) {
            Term divisor = powerOfTen(from.scale() - to.scale());
            return fit(Terms.apply(Routine.SCALED_QUOTIENT, unbounded(to.scale()), term, divisor, Terms.bigint(0)), to);
        }
        Term scaled = rescale(term, to.scale());
        int wholeDigits = from.precision() - from.scale();
        boolean widens = to.isInteger() ? wholeDigits < to.precision() : wholeDigits <= to.precision() - to.scale();
        return widens ? scaled.with(scaled.operands(), to) : fit(scaled, to);
    }

    /** An exact term at a scale that is no smaller than its own. */
    static Term rescale(Term term, int scale) {
        int digits = scale - term.type().scale();
        if (digits == 0) {
            return term;
        }
        int precision = term.type().precision() + digits;
        Type type = Type.decimal(Math.min(Type.MAX_PRECISION, precision), scale);
        Term scaled = Terms.apply(Routine.MULTIPLY, type, term, powerOfTen(digits));
        return precision > Type.MAX_PRECISION ? fit(scaled, type) : scaled;
    }

    /** Like {@link #rescale}, but a value that outgrows 38 digits just stays beyond every value that has not. */
    static Term rescaleToCompare(Term term, int scale) {
        int digits = scale - term.type().scale();
        return term.type().precision() + digits <= Type.MAX_PRECISION
                ? rescale(term, scale)
                : Terms.apply(Routine.SATURATED_PRODUCT, unbounded(scale), term, powerOfTen(digits));
    }

    /** The start of a day in microseconds, which may lie outside the range of a TIMESTAMP. */
    static Term microsOfDate(Term date) {
        return Terms.apply(Routine.MULTIPLY, unbounded(0), date, Terms.bigint(JavaValues.MICROS_PER_DAY));
    }

    /** The type of an intermediate result that has yet to be {@linkplain #fit fitted}. */
    public static Type unbounded(int scale) {
        return Type.decimal(Type.MAX_PRECISION, scale);
    }

    /** Gives a number the type that has its scale, with an error for a value outside that type's range. */
    public static Term fit(Term term, Type type) {
        if (type.kind() == Type.Kind.DECIMAL) {
            return Terms.apply(Routine.WITHIN_DIGITS, type, term, Terms.bigint(type.precision()));
        }
        long max = type.equals(Type.INT) || type.equals(Type.DATE) ? Integer.MAX_VALUE : Long.MAX_VALUE;
        return Terms.apply(Routine.WITHIN, type, term, Terms.bigint(-max - 1), Terms.bigint(max));
    }

    static Term powerOfTen(int digits) {
        // 10^38 is one digit too long for a constant.
        return digits < Type.MAX_PRECISION
                ? new Term.Constant(Type.decimal(digits + 1, 0), BigDecimal.TEN.pow(digits))
                : Terms.apply(Routine.MULTIPLY, unbounded(0), powerOfTen(digits - 1), powerOfTen(1));
    }
}
