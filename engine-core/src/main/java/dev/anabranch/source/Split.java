package dev.anabranch.source;

/** A piece of a table that one lane scans. Lanes claim splits as they go, so many small ones balance best. */
@FunctionalInterface
public interface Split {
    /** Called at most once, by the lane that has claimed it. */
    SplitReader open();
}
