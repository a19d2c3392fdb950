package dev.anabranch.spill;

/** Told of each page that an account moves, on the thread that moves it. */
public interface SpillObserver {
    /** Ignores everything. */
    SpillObserver NONE = new SpillObserver() {};

    /** A page is about to be written or read. */
    default void begin() {}

    default void wrote(int bytes) {}

    default void read() {}
}
