package dev.anabranch.execution;

import dev.anabranch.operator.LaneHandle;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The lanes, of any query, that left their worker holding memory that they could spill. Thread-safe. */
public final class SpillRequests {
    private final Set<LaneHandle> holders = ConcurrentHashMap.newKeySet();

    void setHolding(LaneHandle lane, boolean holds) {
        if (holds) {
            holders.add(lane);
        } else {
            holders.remove(lane);
        }
    }

    /** Wakes them, so that even one whose reader has paused looks whether memory is short; returns whether any was. */
    boolean wakeHolders() {
        boolean any = false;
        for (LaneHandle holder : holders) {
            holder.wake();
            any = true;
        }
        return any;
    }
}
