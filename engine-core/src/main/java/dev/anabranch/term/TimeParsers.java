package dev.anabranch.term;

/** Casts from {@code year-month-day[ HH:MM[:SS[.fraction]]]}, as {@link Routine} describes them. */
public final class TimeParsers {
    private static final long INVALID = Long.MIN_VALUE;
    private static final int MOST_DIGITS = 9;
    private static final int MICRO_DIGITS = 6;

    private TimeParsers() {}

    public static long parseDate(byte[] bytes, int start, int end) {
        return parse(bytes, start, end, false);
    }

    public static long parseTimestamp(byte[] bytes, int start, int end) {
        return parse(bytes, start, end, true);
    }

    private static long parse(byte[] bytes, int start, int end, boolean keepsTime) {
        int from = TextParsers.skipSpace(bytes, start, end);
        int to = TextParsers.dropSpace(bytes, from, end);
        int split = from;
        while (split < to && bytes[split] != ' ' && bytes[split] != 'T') {
            split++;
        }
        long day = day(bytes, from, split);
        long micro = split == to ? 0 : microOfDay(bytes, split + 1, to);
        if (day == INVALID || micro == INVALID) {
            throw TextParsers.invalid(bytes, start, end, keepsTime ? "TIMESTAMP" : "DATE");
        }
        return keepsTime ? Times.timeOf(day, micro, 1) : day;
    }

    private static long day(byte[] bytes, int start, int end) {
        int dayStart = afterLastDash(bytes, start, end);
        int monthStart = afterLastDash(bytes, start, dayStart - 1);
        if (monthStart <= start || end - dayStart > 2 || dayStart - monthStart > 3) {
            return INVALID;
        }
        int yearStart = bytes[start] == '-' || bytes[start] == '+' ? start + 1 : start;
        long years = number(bytes, yearStart, monthStart - 1);
        long year = bytes[start] == '-' ? -years : years;
        long month = number(bytes, monthStart, dayStart - 1);
        long day = number(bytes, dayStart, end);
        return years < 0 || month < 1 || month > 12 || day < 1 || day > TimeFields.daysIn(year, month)
                ? INVALID
                : TimeFields.day(year, month, day);
    }

    private static int afterLastDash(byte[] bytes, int start, int end) {
        int at = end;
        while (at > start && bytes[at - 1] != '-') {
            at--;
        }
        return at;
    }

    private static long microOfDay(byte[] bytes, int start, int end) {
        int length = end - start;
        if (length < 5
                || bytes[start + 2] != ':'
                || (length > 5 && (length < 8 || bytes[start + 5] != ':'))
                || (length > 8 && bytes[start + 8] != '.')) {
            return INVALID;
        }
        long hour = number(bytes, start, start + 2);
        long minute = number(bytes, start + 3, start + 5);
        long second = length > 5 ? number(bytes, start + 6, start + 8) : 0;
        long fraction = length > 9 ? number(bytes, start + 9, end) : 0;
        if ((hour | minute | second | fraction) < 0 || hour > 23 || minute > 59 || second > 59) {
            return INVALID;
        }
        long nanos = length > 9 ? fraction * ExactMath.powerOfTen(MOST_DIGITS - (length - 9)) : 0;
        return (60 * hour + minute) * TimeFields.MICROS_PER_MINUTE
                + second * ExactMath.powerOfTen(MICRO_DIGITS)
                + nanos / 1000;
    }

    /** The value of one to nine digits, or a negative number for anything else. */
    private static long number(byte[] bytes, int start, int end) {
        if (start >= end || end - start > MOST_DIGITS) {
            return INVALID;
        }
        long value = 0;
        for (int at = start; at < end; at++) {
            int digit = bytes[at] - '0';
            if (digit < 0 || digit > 9) {
                return INVALID;
            }
            value = 10 * value + digit;
        }
        return value;
    }
}
