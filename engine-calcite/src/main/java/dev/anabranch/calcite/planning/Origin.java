package dev.anabranch.calcite.planning;

import java.util.OptionalDouble;

/**
 * A place where the values of a column come from, and how many of them are left. A join on equality gives a column the
 * origins of its partner too.
 *
 * @param base the table, or the node that computes the column
 * @param baseRows how many rows that has
 * @param domain how many different values it has
 * @param isCounted whether the domain is known, rather than taken to be the rows
 * @param rows how many of the base's rows are left
 * @param distinct how many of its values are left
 * @param supplier a low node that has all those values and few others
 */
record Origin(
        Node base, double baseRows, double domain, boolean isCounted, double rows, double distinct, Place supplier) {
    /** A column of a node. */
    record Place(Node node, int column) {}

    /** A node that keeps more of the values is not worth preferring to one below it, which is less to compute. */
    static final double NARROWER = 0.7;

    static Origin at(Place place, double rows, OptionalDouble domain) {
        double values = Math.max(1, domain.orElse(rows));
        return new Origin(place.node, rows, values, domain.isPresent(), rows, Math.min(rows, values), place);
    }

    /** After rows were dropped without regard to this column. */
    Origin thinned(Place place, double rowsThere) {
        if (rowsThere >= rows) {
            return this;
        }
        double lost = Math.pow(1 - rowsThere / rows, rows / distinct);
        return with(place, domain, rowsThere, distinct * (1 - lost));
    }

    /** After a condition on the column itself, which takes values away with all their rows. */
    Origin restricted(Place place, double share) {
        return with(place, Math.max(1, domain * share), Math.max(1, rows * share), distinct * share);
    }

    /** After grouping by the column, which loses no value. */
    Origin grouped(Place place, double groups) {
        return with(place, domain, Math.min(rows, groups), distinct);
    }

    private Origin with(Place place, double newDomain, double newRows, double values) {
        double left = Math.max(1, Math.min(newRows, values));
        return new Origin(
                base, baseRows, newDomain, isCounted, newRows, left, left < NARROWER * distinct ? place : supplier);
    }
}
