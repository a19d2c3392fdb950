package dev.anabranch.term;

import dev.anabranch.error.QueryException;
import dev.anabranch.expression.Operation;
import dev.anabranch.type.Type;
import java.util.Locale;

/** The result types of arithmetic, and the routines that compute them. */
public final class Arithmetic {
    /** The fewest digits after the point that a decimal quotient has. */
    private static final int QUOTIENT_SCALE = 6;

    private Arithmetic() {}

    /** One of the five binary operations on two terms. */
    public static Term of(Operation operation, Term left, Term right) {
        Type a = left.type();
        Type b = right.type();
        if (a.isExact() && b.isExact()) {
            return a.isInteger() && b.isInteger()
                    ? inRange(operation, left, right, a.equals(b) ? a : Type.BIGINT)
                    : onDecimals(operation, left, right);
        } else if (a.isNumeric() && b.isNumeric()) {
            return onDoubles(operation, Casts.cast(left, Type.DOUBLE), Casts.cast(right, Type.DOUBLE));
        }
        boolean adds = operation == Operation.ADD;
        boolean subtracts = operation == Operation.SUBTRACT;
        if (((adds || subtracts) && a.equals(Type.DATE) && b.isInteger())
                || (adds && a.isInteger() && b.equals(Type.DATE))) {
            return inRange(operation, left, right, Type.DATE);
        } else if (subtracts && a.equals(Type.DATE) && b.equals(Type.DATE)) {
            return Terms.apply(Routine.SUBTRACT, Type.BIGINT, left, right);
        }
        throw QueryException.invalidPlan("cannot " + operation.name().toLowerCase(Locale.ROOT) + " " + a + " and " + b
                + "; arithmetic takes numbers, DATE + or - an integer, or DATE - DATE");
    }

    static Term negate(Term term) {
        Type type = term.type();
        if (type.isDouble()) {
            return onDoubles(Operation.MULTIPLY, term, new Term.Constant(type, -1.0));
        } else if (type.isInteger()) {
            return inRange(Operation.SUBTRACT, Terms.bigint(0), term, type);
        } else if (type.isExact()) {
            return Terms.apply(Routine.SUBTRACT, type, Terms.bigint(0), term);
        }
        throw QueryException.invalidPlan("cannot negate " + type + "; it takes a number");
    }

    private static Term inRange(Operation operation, Term left, Term right, Type type) {
        return Casts.fit(Terms.apply(exactRoutine(operation), Casts.unbounded(0), left, right), type);
    }

    private static Term onDecimals(Operation operation, Term left, Term right) {
        Type a = left.type();
        Type b = right.type();
        int scale = Math.max(a.scale(), b.scale());
        int whole = Math.max(a.precision() - a.scale(), b.precision() - b.scale());
        if (operation == Operation.MULTIPLY) {
            if (a.scale() + b.scale() > Type.MAX_PRECISION) {
                throw QueryException.invalidPlan("the product of " + a + " and " + b
                        + " has more than 38 digits after the point; cast one to a smaller scale");
            }
            return capped(Routine.MULTIPLY, a.precision() + b.precision(), a.scale() + b.scale(), left, right);
        } else if (operation == Operation.DIVIDE) {
            Type type = Casts.unbounded(Math.max(scale, QUOTIENT_SCALE));
            Term digits = Terms.bigint(type.scale() - a.scale() + b.scale());
            return Casts.fit(Terms.apply(Routine.SCALED_QUOTIENT, type, left, right, digits), type);
        }
        int precision = whole + scale + (operation == Operation.REMAINDER ? 0 : 1);
        return capped(
                exactRoutine(operation), precision, scale, Casts.rescale(left, scale), Casts.rescale(right, scale));
    }

    /** A result that cannot overflow unless its precision had to be cut to 38. */
    private static Term capped(Routine routine, int precision, int scale, Term left, Term right) {
        Type type = Type.decimal(Math.min(precision, Type.MAX_PRECISION), scale);
        Term result = Terms.apply(routine, type, left, right);
        return precision > Type.MAX_PRECISION ? Casts.fit(result, type) : result;
    }

    private static Routine exactRoutine(Operation operation) {
        return switch (operation) {
            case ADD -> Routine.ADD;
            case SUBTRACT -> Routine.SUBTRACT;
            case MULTIPLY -> Routine.MULTIPLY;
            case DIVIDE -> Routine.QUOTIENT;
            default -> Routine.REMAINDER;
        };
    }

    private static Term onDoubles(Operation operation, Term left, Term right) {
        Routine routine = switch (operation) {
            case ADD -> Routine.ADD_DOUBLE;
            case SUBTRACT -> Routine.SUBTRACT_DOUBLE;
            case MULTIPLY -> Routine.MULTIPLY_DOUBLE;
            case DIVIDE -> Routine.DIVIDE_DOUBLE;
            default -> Routine.REMAINDER_DOUBLE;
        };
        return Terms.apply(routine, Type.DOUBLE, left, right);
    }
}
