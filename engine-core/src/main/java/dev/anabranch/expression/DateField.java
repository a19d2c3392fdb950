package dev.anabranch.expression;

/** A part of a date or time. Those from {@code YEAR} to {@code MICROSECOND} are also units. */
public enum DateField {
    YEAR,
    QUARTER,
    MONTH,
    /** The ISO week, which starts on Monday. */
    WEEK,
    DAY,
    HOUR,
    MINUTE,
    SECOND,
    /** As a field, it counts from the start of the minute. */
    MILLISECOND,
    /** As a field, it counts from the start of the minute. */
    MICROSECOND,
    /** Sunday is 0. */
    DAY_OF_WEEK,
    /** Monday is 1, and Sunday 7. */
    ISO_DAY_OF_WEEK,
    DAY_OF_YEAR,
    /** The year to which the ISO week belongs. */
    ISO_YEAR
}
