package dev.anabranch.calcite.planning;

import java.util.OptionalDouble;

/**
 * A place where the values of a column come from. A join on equality gives a column the origins of its partner too.
 *
 * @param base the table or aggregate
 * @param rows how many rows that has
 * @param domain how many different values it has
 * @param isCounted whether the domain is known, rather than taken to be the rows
 * @param narrowest the node with the fewest rows on the way from there; it has every value that the column can have
 * @param column the column's number in that node
 * @param narrowestRows how many rows that has
 */
record Origin(
        Node base, double rows, double domain, boolean isCounted, Node narrowest, int column, double narrowestRows) {
    static Origin at(Node base, int column, double rows, OptionalDouble domain) {
        return new Origin(base, rows, Math.max(1, domain.orElse(rows)), domain.isPresent(), base, column, rows);
    }

    Origin through(Node node, int columnThere, double rowsThere) {
        return rowsThere < narrowestRows
                ? new Origin(base, rows, domain, isCounted, node, columnThere, rowsThere)
                : this;
    }

    /** After a condition on the column itself, which takes values away with all their rows. */
    Origin restricted(double share) {
        return new Origin(
                base,
                Math.max(1, rows * share),
                Math.max(1, domain * share),
                isCounted,
                narrowest,
                column,
                narrowestRows);
    }

    /** How many values are left, if rows were dropped without regard to them. */
    double distinct() {
        double lost = Math.pow(1 - Math.min(1, narrowestRows / rows), Math.max(1, rows / domain));
        return Math.max(1, Math.min(narrowestRows, domain * (1 - lost)));
    }
}
