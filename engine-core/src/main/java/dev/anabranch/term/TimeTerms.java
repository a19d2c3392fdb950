package dev.anabranch.term;

import dev.anabranch.error.QueryException;
import dev.anabranch.expression.DateField;
import dev.anabranch.expression.Operation;
import dev.anabranch.type.Type;
import java.util.List;

/** The operand and result types of the functions of dates and timestamps. */
@SuppressWarnings("EnumOrdinal") // A loop's operands are numbers.
final class TimeTerms {
    private TimeTerms() {}

    static Term of(Operation operation, List<Term> operands) {
        DateField field = DateField.valueOf((String) Terms.literal(operands.get(0)));
        Term time = requireTime(operands.getLast());
        if (operation == Operation.EXTRACT) {
            return extract(field, time);
        }
        if (field.compareTo(DateField.MICROSECOND) > 0) {
            throw QueryException.invalidPlan(field + " is not a unit of time; the units run from YEAR to MICROSECOND");
        }
        boolean withinDay = field.compareTo(DateField.DAY) > 0;
        if (operation == Operation.DATE_TRUNC) {
            return withinDay && time.type().equals(Type.DATE)
                    ? time
                    : apply(Routine.START_OF_UNIT, time.type(), field, time);
        }
        Term fine = withinDay ? Casts.cast(time, Type.TIMESTAMP) : time;
        if (operation == Operation.DATE_ADD) {
            return Terms.apply(
                    Routine.ADD_UNITS,
                    fine.type(),
                    fine,
                    isTimestamp(fine),
                    Terms.bigint(field.ordinal()),
                    Terms.requireInteger(operands.get(1)));
        }
        Term from = requireTime(operands.get(1));
        return difference(field, withinDay ? Casts.cast(from, Type.TIMESTAMP) : from, fine);
    }

    private static Term extract(DateField field, Term time) {
        Routine routine = switch (field) {
            case YEAR -> Routine.YEAR;
            case QUARTER -> Routine.QUARTER;
            case MONTH -> Routine.MONTH;
            case WEEK -> Routine.ISO_WEEK;
            case DAY -> Routine.DAY_OF_MONTH;
            case HOUR -> Routine.HOUR;
            case MINUTE -> Routine.MINUTE;
            case SECOND -> Routine.SECOND;
            case MILLISECOND -> Routine.MILLISECOND;
            case MICROSECOND -> Routine.MICROSECOND;
            case DAY_OF_WEEK -> Routine.DAY_OF_WEEK;
            case ISO_DAY_OF_WEEK -> Routine.ISO_DAY_OF_WEEK;
            case DAY_OF_YEAR -> Routine.DAY_OF_YEAR;
            case ISO_YEAR -> Routine.ISO_YEAR;
        };
        if (field.compareTo(DateField.HOUR) < 0 || field.compareTo(DateField.MICROSECOND) > 0) {
            return Terms.apply(routine, Type.BIGINT, Casts.cast(time, Type.DATE));
        }
        // A date is at midnight, even one that no TIMESTAMP can hold.
        return time.type().equals(Type.DATE)
                ? Terms.apply(Routine.MULTIPLY, Type.BIGINT, time, Terms.bigint(0))
                : Terms.apply(routine, Type.BIGINT, time);
    }

    private static Term difference(DateField unit, Term from, Term to) {
        if (unit == DateField.WEEK) {
            return Arithmetic.of(Operation.DIVIDE, difference(DateField.DAY, from, to), Terms.bigint(7));
        }
        Term first = apply(Routine.UNITS_SINCE_EPOCH, Type.BIGINT, unit, from);
        Term last = apply(Routine.UNITS_SINCE_EPOCH, Type.BIGINT, unit, to);
        return unit == DateField.MICROSECOND
                ? Arithmetic.of(Operation.SUBTRACT, last, first)
                : Terms.apply(Routine.SUBTRACT, Type.BIGINT, last, first);
    }

    private static Term apply(Routine routine, Type result, DateField field, Term time) {
        return Terms.apply(routine, result, time, isTimestamp(time), Terms.bigint(field.ordinal()));
    }

    private static Term isTimestamp(Term time) {
        return Terms.bigint(time.type().equals(Type.TIMESTAMP) ? 1 : 0);
    }

    private static Term requireTime(Term term) {
        return Terms.require(
                term, type -> type.equals(Type.DATE) || type.equals(Type.TIMESTAMP), "a DATE or TIMESTAMP");
    }
}
