package dev.anabranch.join;

/** How far a plan relies on a join to leave rows as its left input has them. That costs nothing until the join spills. */
public enum Reliance {
    NONE,
    /** Each row stays in its lane, and no lane waits for another. */
    LANES,
    /** Each also stays in its place and its split, if the join's layout says so. */
    ORDER
}
