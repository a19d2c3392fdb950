package dev.anabranch.loop;

/** A generated loop. It holds no state. */
interface Loop {
    /**
     * Works through the rows from {@code from} up to {@code count}, and returns the row that it reached. That is short
     * of {@code count} only if a {@code long} overflowed, and that row has then changed nothing.
     */
    int run(Frame frame, int from, int count);
}
