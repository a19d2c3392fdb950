package dev.anabranch.source;

/** A piece of a table that one lane scans. Lanes claim splits as they go, so many small ones balance best. */
@FunctionalInterface
public interface Split {
    /** Called at most once, on a worker. */
    SplitReader open();
}
