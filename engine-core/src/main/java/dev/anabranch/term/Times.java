package dev.anabranch.term;

import static dev.anabranch.type.JavaValues.MICROS_PER_DAY;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.expression.DateField;
import dev.anabranch.type.Int128;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.temporal.IsoFields;

/**
 * Operations on dates and timestamps, as {@link Routine} describes them. A time is days, or microseconds if {@code
 * isTimestamp} is 1. A field is the ordinal of a {@link DateField}.
 */
public final class Times {
    private static final DateField[] FIELDS = DateField.values();
    private static final long DAYS_PER_400_YEARS = 146_097;

    /** Counting starts so many spans of 400 years before year 0, which keeps every DATE positive. */
    private static final long SPANS = 15_000;

    private static final long MARCH_OF_YEAR_0_TO_EPOCH = 719_468;
    private static final long MICROS_PER_MINUTE = 60_000_000;

    private Times() {}

    public static long dayOf(long micros) {
        return Math.floorDiv(micros, MICROS_PER_DAY);
    }

    public static long extract(long time, long isTimestamp, long field) {
        long day = day(time, isTimestamp);
        DateField wanted = FIELDS[(int) field];
        return switch (wanted) {
            case YEAR -> Math.floorDiv(monthsSinceYear0(day), 12);
            case QUARTER -> Math.floorMod(monthsSinceYear0(day), 12) / 3 + 1L;
            case MONTH -> Math.floorMod(monthsSinceYear0(day), 12) + 1L;
            default -> rarerField(wanted, day, microOfDay(time, isTimestamp));
        };
    }

    private static long rarerField(DateField field, long day, long microOfDay) {
        return switch (field) {
            case DAY -> LocalDate.ofEpochDay(day).getDayOfMonth();
            case WEEK -> LocalDate.ofEpochDay(day).get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
            case ISO_YEAR -> LocalDate.ofEpochDay(day).get(IsoFields.WEEK_BASED_YEAR);
            case DAY_OF_YEAR -> LocalDate.ofEpochDay(day).getDayOfYear();
            case DAY_OF_WEEK -> (daysSinceMonday(day) + 1) % 7;
            case ISO_DAY_OF_WEEK -> daysSinceMonday(day) + 1;
            case HOUR -> microOfDay / micros(field);
            case MINUTE -> microOfDay / MICROS_PER_MINUTE % 60;
            default -> microOfDay % MICROS_PER_MINUTE / micros(field);
        };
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
                yield timeOf(
                        LocalDate.of((int) Math.floorDiv(month, 12), Math.floorMod(month, 12) + 1, 1)
                                .toEpochDay(),
                        0,
                        isTimestamp);
            }
            case WEEK -> timeOf(day - daysSinceMonday(day), 0, isTimestamp);
            default -> timeOf(day, micro - micro % micros(unit), isTimestamp);
        };
    }

    public static long addUnits(long time, long isTimestamp, long field, long amount) {
        DateField unit = FIELDS[(int) field];
        long day = day(time, isTimestamp);
        long micro = microOfDay(time, isTimestamp);
        try {
            return switch (unit) {
                case YEAR, QUARTER, MONTH ->
                    timeOf(
                            LocalDate.ofEpochDay(day)
                                    .plusMonths(Math.multiplyExact(amount, months(unit)))
                                    .toEpochDay(),
                            micro,
                            isTimestamp);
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
        } catch (ArithmeticException | DateTimeException e) {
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

    /** Counts years from March, so that a leap day comes last, and in quarter days, so that their lengths are whole. */
    private static long monthsSinceYear0(long day) {
        long quarterDays = 4 * (day + MARCH_OF_YEAR_0_TO_EPOCH + SPANS * DAYS_PER_400_YEARS) + 3;
        long century = quarterDays / DAYS_PER_400_YEARS;
        long inCentury = (quarterDays % DAYS_PER_400_YEARS) | 3;
        long year = 100 * century + inCentury / 1461 - 400 * SPANS;
        long daysSinceMarch = inCentury % 1461 / 4;
        return 12 * year + (5 * daysSinceMarch + 2) / 153 + 2;
    }

    private static long day(long time, long isTimestamp) {
        return isTimestamp == 0 ? time : dayOf(time);
    }

    private static long microOfDay(long time, long isTimestamp) {
        return isTimestamp == 0 ? 0 : Math.floorMod(time, MICROS_PER_DAY);
    }

    private static long daysSinceMonday(long day) {
        return Math.floorMod(day + 3, 7);
    }

    private static long months(DateField unit) {
        return unit == DateField.YEAR ? 12 : unit == DateField.QUARTER ? 3 : 1;
    }

    private static long micros(DateField unit) {
        return switch (unit) {
            case DAY -> MICROS_PER_DAY;
            case HOUR -> 60 * MICROS_PER_MINUTE;
            case MINUTE -> MICROS_PER_MINUTE;
            case SECOND -> 1_000_000;
            case MILLISECOND -> 1000;
            default -> 1;
        };
    }
}
