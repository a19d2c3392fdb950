package dev.anabranch.spill;

/** Told of each page that an account moves, on the thread that moves it. */
public interface SpillObserver {
    /** Ignores everything. */
    SpillObserver NONE = new SpillObserver() {};

    /** A page is about to be written or read. What it returns comes back as {@code began}. */
    default long begin() {
        return 0;
    }

    default void wrote(int bytes, long began) {}

    default void read(long began) {}
}
