package dev.anabranch.operator;

import java.util.function.Consumer;

/**
 * What a parked lane waits for. Other threads call these methods at any time, so they read only what is safe to share.
 * A wait either names the lanes that could end it, and so takes part in deadlock detection, or waits for something
 * outside the query.
 */
public interface Wait {
    WaitReason reason();

    /** Whether the lane could go on. Whoever makes this true wakes the lane. */
    boolean isOver();

    /** Called before the lane parks, for a wait that must arrange its own wake-up. */
    default void begin(LaneHandle lane) {}

    /** Lists the lanes of which any might end this wait; none if something outside will. */
    default void forEachAwaited(Consumer<LaneHandle> action) {}

    /** For a wait for room, the packets in the shortest full channel; otherwise -1. */
    default long backlog() {
        return -1;
    }

    /** Ends a wait for room by letting that channel overflow. Called only to break a deadlock. */
    default void overflow() {}
}
