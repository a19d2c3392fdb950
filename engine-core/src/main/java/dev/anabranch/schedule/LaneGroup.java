package dev.anabranch.schedule;

import dev.anabranch.operator.Wait;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The lanes of one query: they share one allowance of CPU and one wait graph. */
public final class LaneGroup {
    final Scheduler scheduler;
    final WaitGraph waits;
    final long id;
    private final AtomicInteger laneCount = new AtomicInteger();

    // Guarded by the scheduler's lock.
    final Deque<Lane> runnable = new ArrayDeque<>();
    long virtualNanos;

    LaneGroup(Scheduler scheduler, long id, WaitGraph waits) {
        this.scheduler = scheduler;
        this.id = id;
        this.waits = waits;
    }

    /** A lane that does nothing until it is started. */
    public Lane newLane(Task task) {
        return new Lane(this, laneCount.getAndIncrement(), task);
    }

    /** Says what the query's reader waits for, having run dry, or with null that it no longer does. */
    public void readerWaitsFor(@Nullable Wait rows) {
        waits.readerWaitsFor(rows);
    }
}
