package dev.anabranch.key;

import dev.anabranch.vector.Vector;

/**
 * A cheap test of one column that an operator offers to the ones below it, such as whether a join's table has a key.
 * Rows that fail it may be dropped early, and the operator copes with those that are not. For one lane.
 */
@FunctionalInterface
public interface Sieve {
    /** Clears the bits of rows that fail, among the first {@code count}. Row 0 is the lowest bit of the first word. */
    void clearFailing(Vector values, int count, long[] bits);
}
