package dev.anabranch.schedule;

import dev.anabranch.operator.Wait;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a lane parks and who wakes it, apart from the parking itself. The lane publishes that it is parked
 * and then rechecks its wait; a waker publishes its news and then looks whether the lane is parked. Both use volatile
 * accesses, so at least one sees the other, and a compare-and-set lets exactly one requeue the lane.
 */
public final class ParkState {
    private static final int ACTIVE = 0;
    private static final int NOTIFIED = 1;
    private static final int PARKED = 2;

    private final AtomicInteger state = new AtomicInteger(ACTIVE);
    private volatile @Nullable Wait wait;

    /** By the lane, before it looks for work: it will see whatever earlier wake-ups were about. */
    public void beginSlice() {
        state.set(ACTIVE);
    }

    /** By the lane. Returns true if it is parked or a waker has taken it, and false if it must run again. */
    public boolean park(Wait until) {
        wait = until;
        return state.compareAndSet(ACTIVE, PARKED) && !(until.isOver() && state.compareAndSet(PARKED, ACTIVE));
    }

    /** Returns true if the caller must requeue the lane. A lane that is running will fail to park. */
    public boolean wake() {
        return state.getAndUpdate(current -> current == PARKED ? ACTIVE : NOTIFIED) == PARKED;
    }

    /** Returns true if the caller must requeue the lane. */
    public boolean wakeIfWaitIsOver() {
        Wait current = parkedOn();
        return current != null && current.isOver() && state.compareAndSet(PARKED, ACTIVE);
    }

    /** What the lane waits for, if it is parked. */
    public @Nullable Wait parkedOn() {
        return state.get() == PARKED ? wait : null;
    }
}
