package dev.anabranch.term;

import java.lang.reflect.Method;

/** A way to fold values into the words of a group's row. NULLs are skipped. */
public enum Accumulator {
    /** One word, for counts and carries, which cannot overflow. */
    ADD("add"),
    /** One word that counts the NULLs, so that a vector without any costs nothing. */
    COUNT_NULLS("add"),
    /**
     * A sum and its carry, in units of 2^64. Values of a wide type use two more words in the same way for their high
     * halves. Nothing can overflow, so the order of the values does not matter.
     */
    SUM("sum"),
    SUM_DOUBLE("sumDouble"),
    /** One word that starts as the largest {@code long}. */
    MIN("min"),
    /** One word that starts as the smallest {@code long}. */
    MAX("max");

    private final String name;

    Accumulator(String name) {
        this.name = name;
    }

    /** The method for a value of one word, or of two if {@code wide}. */
    public Method method(boolean wide) {
        return StaticMethods.find(Methods.class, wide ? name + "Wide" : name);
    }

    /** What each accumulator does to the words that start at {@code page[at]}. */
    public static final class Methods {
        private Methods() {}

        public static void add(long[] page, int at, long value) {
            page[at] += value;
        }

        public static void sum(long[] page, int at, long value) {
            long before = page[at];
            long after = before + value;
            page[at] = after;
            if (((before ^ after) & (value ^ after)) < 0) {
                page[at + 1] += value < 0 ? -1 : 1;
            }
        }

        public static void sumWide(long[] page, int at, long high, long low) {
            // The low half is added as a signed word, so the high half makes up for a borrowed unit.
            sum(page, at, low);
            sum(page, at + 2, high - (low >> 63));
        }

        public static void sumDouble(long[] page, int at, double value) {
            page[at] = Double.doubleToRawLongBits(Double.longBitsToDouble(page[at]) + value);
        }

        public static void min(long[] page, int at, long value) {
            if (value < page[at]) {
                page[at] = value;
            }
        }

        public static void max(long[] page, int at, long value) {
            if (value > page[at]) {
                page[at] = value;
            }
        }
    }
}
