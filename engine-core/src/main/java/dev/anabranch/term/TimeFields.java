package dev.anabranch.term;

import static dev.anabranch.type.JavaValues.MICROS_PER_DAY;

import java.time.Year;
import java.util.stream.IntStream;

/** The calendar: the fields of a day or of a timestamp's microseconds, as {@link Routine} describes them. */
public final class TimeFields {
    static final long MICROS_PER_MINUTE = 60_000_000;

    private static final long DAYS_PER_400_YEARS = 146_097;

    /** Counting starts so many spans of 400 years before year 0, which keeps every year of nine digits positive. */
    private static final long SPANS = 2_500_001;

    private static final long START_TO_EPOCH = SPANS * DAYS_PER_400_YEARS + 719_468;

    // From 1901 to 2099 every fourth year is a leap year, so the fields of four years serve for all.
    private static final long FIRST_REGULAR_DAY = day(1901, 1, 1);
    private static final long REGULAR_DAYS = day(2100, 1, 1) - FIRST_REGULAR_DAY;
    private static final int DAYS_PER_4_YEARS = 1461;
    private static final int[] FIRST_4_YEARS = IntStream.range(0, DAYS_PER_4_YEARS)
            .map(day -> (int) fieldsOfAny(FIRST_REGULAR_DAY + day))
            .toArray();

    private TimeFields() {}

    /** The year, the month in four bits and its day in five. */
    private static long fields(long day) {
        long days = day - FIRST_REGULAR_DAY;
        if (days < 0 || days >= REGULAR_DAYS) {
            return fieldsOfAny(day);
        }
        long spans = dividedBy1461(days);
        return FIRST_4_YEARS[(int) (days - DAYS_PER_4_YEARS * spans)] + ((4 * spans) << 9);
    }

    /** Counts years from March, so that a leap day comes last, and in quarter days, so that their lengths are whole. */
    private static long fieldsOfAny(long day) {
        long quarterDays = 4 * (day + START_TO_EPOCH) + 3;
        long century = quarterDays / DAYS_PER_400_YEARS;
        long inCentury = (quarterDays - century * DAYS_PER_400_YEARS) | 3;
        long years = dividedBy1461(inCentury);
        long sinceMarch = (inCentury - DAYS_PER_4_YEARS * years) >> 2;
        long month = (535 * sinceMarch + 331) >> 14;
        long isNextYear = (305 - sinceMarch) >>> 63;
        return ((100 * century + years + isNextYear - 400 * SPANS) << 9)
                + ((month + 3 - 12 * isNextYear) << 5)
                + (sinceMarch - daysFromMarchTo(month) + 1);
    }

    /** Exact for numbers below a few million. */
    private static long dividedBy1461(long number) {
        return (number * 2_939_745) >> 32;
    }

    /** Months from March on alternate in length as multiples of 30.6 do. */
    private static long daysFromMarchTo(long monthsSinceMarch) {
        return (979 * monthsSinceMarch + 15) >> 5;
    }

    /** The day that has these fields. */
    static long day(long year, long month, long dayOfMonth) {
        long isEarly = (month - 3) >>> 63;
        long years = year - isEarly + 400 * SPANS;
        long centuries = years / 100;
        return ((DAYS_PER_4_YEARS * years) >> 2)
                - centuries
                + (centuries >> 2)
                + daysFromMarchTo(month - 3 + 12 * isEarly)
                + dayOfMonth
                - 1
                - START_TO_EPOCH;
    }

    static long daysIn(long year, long month) {
        return month == 2 ? (Year.isLeap(year) ? 29 : 28) : 30 + ((month + (month >> 3)) & 1);
    }

    public static long year(long day) {
        return fields(day) >> 9;
    }

    public static long quarter(long day) {
        return (month(day) + 2) / 3;
    }

    public static long month(long day) {
        return (fields(day) >> 5) & 15;
    }

    public static long dayOfMonth(long day) {
        return fields(day) & 31;
    }

    public static long dayOfYear(long day) {
        return day - day(year(day), 1, 0);
    }

    public static long dayOfWeek(long day) {
        return (day + 4 + 7 * START_TO_EPOCH) % 7;
    }

    public static long isoDayOfWeek(long day) {
        return dayOfWeek(day - 1) + 1;
    }

    public static long isoWeek(long day) {
        return (dayOfYear(thursdayOf(day)) + 6) / 7;
    }

    public static long isoYear(long day) {
        return year(thursdayOf(day));
    }

    /** An ISO week belongs to the year of its Thursday. */
    private static long thursdayOf(long day) {
        return day - isoDayOfWeek(day) + 4;
    }

    public static long hour(long micros) {
        return Math.floorMod(micros, MICROS_PER_DAY) / (60 * MICROS_PER_MINUTE);
    }

    public static long minute(long micros) {
        return Math.floorMod(micros, 60 * MICROS_PER_MINUTE) / MICROS_PER_MINUTE;
    }

    public static long second(long micros) {
        return microsecond(micros) / 1_000_000;
    }

    public static long millisecond(long micros) {
        return microsecond(micros) / 1000;
    }

    public static long microsecond(long micros) {
        return Math.floorMod(micros, MICROS_PER_MINUTE);
    }
}
