package dev.anabranch.aggregate;

/** What the rows of a batch are, on their way into groups. In all but the first the keys lead. */
enum RowKind {
    INPUT,
    /** The keys and the aggregates' arguments of input rows. */
    VALUES,
    /** Partial groups. */
    GROUPS
}
