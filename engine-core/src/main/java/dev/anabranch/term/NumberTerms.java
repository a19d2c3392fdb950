package dev.anabranch.term;

import dev.anabranch.expression.Operation;
import dev.anabranch.type.Type;
import java.math.RoundingMode;
import java.util.List;

/** The operand and result types of the numeric functions. */
final class NumberTerms {
    private NumberTerms() {}

    static Term of(Operation operation, List<Term> operands) {
        operands.forEach(operand -> Terms.require(operand, Type::isNumeric, "a number"));
        Term number = operands.get(0);
        boolean exact = number.type().isExact();
        return switch (operation) {
            case ABS -> exact ? exactAbs(number) : onDoubles(Routine.ABS_DOUBLE, operands);
            case SIGN -> Terms.apply(exact ? Routine.SIGN : Routine.SIGN_DOUBLE, Type.INT, number);
            case ROUND -> toDigits(operands, RoundingMode.HALF_UP, Routine.ROUND_DOUBLE);
            case TRUNCATE -> toDigits(operands, RoundingMode.DOWN, Routine.TRUNCATE_DOUBLE);
            case FLOOR -> exact ? rounded(number, 0, RoundingMode.FLOOR) : onDoubles(Routine.FLOOR, operands);
            case CEIL -> exact ? rounded(number, 0, RoundingMode.CEILING) : onDoubles(Routine.CEIL, operands);
            case SQRT -> onDoubles(Routine.SQRT, operands);
            case POWER -> onDoubles(Routine.POWER, operands);
            case EXP -> onDoubles(Routine.EXP, operands);
            case LN -> onDoubles(Routine.LN, operands);
            default -> throw new IllegalArgumentException(operation + " is not a numeric function");
        };
    }

    private static Term exactAbs(Term number) {
        Type type = number.type();
        return type.isInteger()
                ? Casts.fit(Terms.apply(Routine.ABS, Casts.unbounded(0), number), type)
                : Terms.apply(Routine.ABS, type, number);
    }

    private static Term onDoubles(Routine routine, List<Term> operands) {
        return new Term.Apply(
                routine,
                operands.stream().map(term -> Casts.cast(term, Type.DOUBLE)).toList(),
                Type.DOUBLE);
    }

    private static Term toDigits(List<Term> operands, RoundingMode mode, Routine onDouble) {
        Term number = operands.get(0);
        int digits = ((Number) Terms.literal(operands.get(1))).intValue();
        return number.type().isExact()
                ? rounded(number, digits, mode)
                : Terms.apply(onDouble, Type.DOUBLE, number, Terms.bigint(digits));
    }

    @SuppressWarnings("EnumOrdinal") // A loop's operands are numbers.
    private static Term rounded(Term number, int digits, RoundingMode mode) {
        Type from = number.type();
        if (digits >= from.scale()) {
            return number;
        }
        Type to = from.isInteger() ? from : Type.decimal(from.precision(), Math.max(0, digits));
        // Every value rounds to 0 from one place past the largest type on.
        int place = Math.max(digits, -Type.MAX_PRECISION - 1);
        Term shifted = Terms.apply(
                Routine.SHIFT_DIGITS,
                to,
                number,
                Terms.bigint((long) from.scale() - place),
                Terms.bigint(mode.ordinal()));
        return place >= 0
                ? shifted
                : Casts.fit(
                        Terms.apply(
                                Routine.MULTIPLY,
                                Casts.unbounded(0),
                                shifted,
                                Casts.powerOfTen(Math.min(-place, Type.MAX_PRECISION))),
                        to);
    }
}
