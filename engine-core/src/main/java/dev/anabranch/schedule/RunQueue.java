package dev.anabranch.schedule;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The runnable lanes, and the choice of which runs next. Called under the scheduler's lock. */
interface RunQueue {
    /** Adds a lane; {@code first} asks that it go before the other lanes of its query. */
    void add(Lane lane, boolean first);

    @Nullable
    Lane poll();

    boolean isEmpty();

    /** Reports the time that a slice took, which its query's figures already include. */
    default void charge(Lane lane, long nanos) {}

    /** The running lane, if any, that should end its slice early for this one, which has just been added. */
    default @Nullable Lane displacedBy(Lane added, List<Lane> running) {
        return null;
    }
}
