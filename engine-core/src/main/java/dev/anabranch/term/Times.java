package dev.anabranch.term;

import static dev.anabranch.type.JavaValues.MICROS_PER_DAY;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.expression.DateField;
import dev.anabranch.type.Int128;

/**
 * Operations on dates and timestamps, as {@link Routine} describes them. A time is days, or microseconds if {@code
 * isTimestamp} is 1. A field is the ordinal of a {@link DateField}.
 */
public final class Times {
    private static final DateField[] FIELDS = DateField.values();

    /** Far beyond any DATE. */
    private static final long MOST_MONTHS = 1L << 32;

    private Times() {}

    public static long dayOf(long micros) {
        return Math.floorDiv(micros, MICROS_PER_DAY);
    }

    /** A number that rises by one at the start of each unit, which is not a week. */
    public static long unitsSinceEpoch(long time, long isTimestamp, long field) {
        DateField unit = FIELDS[(int) field];
        return switch (unit) {
            case YEAR, QUARTER, MONTH -> Math.floorDiv(monthsSinceYear0(day(time, isTimestamp)), months(unit));
            case DAY -> day(time, isTimestamp);
            default -> Math.floorDiv(time, micros(unit));
        };
    }

    public static long startOfUnit(long time, long isTimestamp, long field) {
        DateField unit = FIELDS[(int) field];
        long day = day(time, isTimestamp);
        long micro = microOfDay(time, isTimestamp);
        return switch (unit) {
            case YEAR, QUARTER, MONTH -> {
                long month = Math.floorDiv(monthsSinceYear0(day), months(unit)) * months(unit);
                yield timeOf(dayIn(month, 1), 0, isTimestamp);
            }
            case WEEK -> timeOf(day + 1 - TimeFields.isoDayOfWeek(day), 0, isTimestamp);
            default -> timeOf(day, micro - micro % micros(unit), isTimestamp);
        };
    }

    public static long addUnits(long time, long isTimestamp, long field, long amount) {
        DateField unit = FIELDS[(int) field];
        long day = day(time, isTimestamp);
        long micro = microOfDay(time, isTimestamp);
        try {
            return switch (unit) {
                case YEAR, QUARTER, MONTH -> {
                    long month = Math.addExact(monthsSinceYear0(day), Math.multiplyExact(amount, months(unit)));
                    yield timeOf(dayIn(month, TimeFields.dayOfMonth(day)), micro, isTimestamp);
                }
                case WEEK -> timeOf(Math.addExact(day, Math.multiplyExact(amount, 7)), micro, isTimestamp);
                default -> {
                    long perDay = MICROS_PER_DAY / micros(unit);
                    long later = micro + Math.floorMod(amount, perDay) * micros(unit);
                    yield timeOf(
                            Math.addExact(day + later / MICROS_PER_DAY, Math.floorDiv(amount, perDay)),
                            later % MICROS_PER_DAY,
                            isTimestamp);
                }
            };
        } catch (ArithmeticException e) {
            throw outOfRange();
        }
    }

    /** Joins a day and a time of day, with an error for what the type cannot hold. */
    static long timeOf(long day, long microOfDay, long isTimestamp) {
        long start = day * MICROS_PER_DAY;
        long micros = start + microOfDay;
        long high = Math.multiplyHigh(day, MICROS_PER_DAY) + (Long.compareUnsigned(micros, start) < 0 ? 1 : 0);
        if (isTimestamp == 0 ? day != (int) day : !Int128.fitsLong(high, micros)) {
            throw outOfRange();
        }
        return isTimestamp == 0 ? day : micros;
    }

    private static QueryException outOfRange() {
        return new QueryException(ErrorCategory.OVERFLOW, "a result is outside the range of its DATE or TIMESTAMP");
    }

    private static long monthsSinceYear0(long day) {
        return 12 * TimeFields.year(day) + TimeFields.month(day) - 1;
    }

    /** A day of a month that is counted from year 0, or its last if it is shorter. */
    private static long dayIn(long months, long dayOfMonth) {
        if (months > MOST_MONTHS || months < -MOST_MONTHS) {
            throw outOfRange();
        }
        long year = Math.floorDiv(months, 12);
        long month = months - 12 * year + 1;
        return TimeFields.day(year, month, Math.min(dayOfMonth, TimeFields.daysIn(year, month)));
    }

    private static long day(long time, long isTimestamp) {
        return isTimestamp == 0 ? time : dayOf(time);
    }

    private static long microOfDay(long time, long isTimestamp) {
        return isTimestamp == 0 ? 0 : Math.floorMod(time, MICROS_PER_DAY);
    }

    private static long months(DateField unit) {
        return unit == DateField.YEAR ? 12 : unit == DateField.QUARTER ? 3 : 1;
    }

    private static long micros(DateField unit) {
        return switch (unit) {
            case DAY -> MICROS_PER_DAY;
            case HOUR -> 60 * TimeFields.MICROS_PER_MINUTE;
            case MINUTE -> TimeFields.MICROS_PER_MINUTE;
            case SECOND -> 1_000_000;
            case MILLISECOND -> 1000;
            default -> 1;
        };
    }
}
