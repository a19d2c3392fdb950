package dev.anabranch.key;

import dev.anabranch.vector.Vector;

/**
 * A cheap test of one column that an operator offers to the ones below it, such as whether a join's table has a key.
 * Rows that fail it may be dropped early, and the operator copes with those that are not. For one lane.
 */
@FunctionalInterface
public interface Sieve {
    /** Lists in {@code rows}, in rising order, which of the first {@code count} values pass; returns how many do. */
    int keep(Vector values, int count, int[] rows);
}
