package dev.anabranch.schedule;

import dev.anabranch.operator.Wait;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The lanes of one query: they share one allowance of CPU and one wait graph. */
public final class LaneGroup {
    final Scheduler scheduler;
    final WaitGraph waits;
    final long id;
    final double weight;
    private final AtomicInteger laneCount = new AtomicInteger();

    // Guarded by the scheduler's lock.
    long cpuNanos;
    long rowsRead;
    final CpuWaits cpuWaits = new CpuWaits();

    /** The runnable lanes while the thread that started the query keeps them to itself. */
    @Nullable
    Queue<Lane> kept;

    // The fair queue's own, under the same lock.
    final Deque<Lane> runnable = new ArrayDeque<>();
    long pass;
    boolean hasPass;
    boolean isQueuedAsShort;

    LaneGroup(Scheduler scheduler, long id, double weight, WaitGraph waits) {
        this.scheduler = scheduler;
        this.id = id;
        this.weight = weight;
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

    /** Says that every lane has ended. A host may keep the query for its figures, but should not keep their buffers. */
    public void end() {
        waits.forgetLanes();
    }

    /** How often the query had a runnable lane and none on a worker, because no worker was free. */
    public long cpuWaits() {
        synchronized (scheduler) {
            return cpuWaits.count();
        }
    }

    /** How long those waits took, with one that is still going on. */
    public long cpuWaitNanos() {
        synchronized (scheduler) {
            return cpuWaits.nanos(scheduler.clock);
        }
    }
}
