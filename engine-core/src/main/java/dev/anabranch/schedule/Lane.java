package dev.anabranch.schedule;

import dev.anabranch.operator.LaneHandle;
import dev.anabranch.operator.Step;
import dev.anabranch.operator.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A task as the scheduler sees it: queued, running, parked or ended. */
public final class Lane implements LaneHandle {
    final LaneGroup group;
    final ParkState parking = new ParkState();
    final Task task;
    private final int number;

    // Set by the run queue for one slice.
    boolean runsAsShort;
    long rowsAllowed = Long.MAX_VALUE;

    /** For the run queue: the id of the thread in whose cache the lane's data lies, or 0 if any thread will do. */
    long homeThread;

    private final AtomicLong unsettledRows = new AtomicLong();
    private volatile boolean mustYield;

    // Guarded by the lock of the wait graph.
    boolean waitsForReader;
    long lastSearch;

    Lane(LaneGroup group, int number, Task task) {
        this.number = number;
        this.group = group;
        this.task = task;
    }

    /** Queues the lane for its first slice. */
    public void start() {
        group.scheduler.enqueue(this, false);
    }

    @Override
    public void wake() {
        wake(false);
    }

    void wake(boolean first) {
        if (parking.wake()) {
            resume(first);
        }
    }

    @Override
    public void wakeIfWaitIsOver() {
        if (parking.wakeIfWaitIsOver()) {
            resume(false);
        }
    }

    private void resume(boolean first) {
        task.woken();
        group.scheduler.enqueue(this, first);
    }

    @Override
    public void dismiss() {
        task.dismiss();
        wake();
    }

    /** Whether the slice should end after this step, because another query is to go first. */
    public boolean mustYield() {
        return mustYield;
    }

    void preempt() {
        mustYield = true;
    }

    /** Counts rows that the lane has read from a source. A slice that it got as short ends when it no longer is. */
    public void countRowsRead(int rows) {
        if (unsettledRows.addAndGet(rows) > rowsAllowed) {
            mustYield = true;
        }
    }

    /** Adds a slice to the query's figures, under the scheduler's lock. */
    void settle(long nanos) {
        group.cpuNanos += nanos;
        group.rowsRead += unsettledRows.getAndSet(0);
        rowsAllowed = Long.MAX_VALUE;
        mustYield = false;
    }

    /** Runs one slice, and returns whether the lane should be queued again. */
    boolean run(long startNanos, long sliceNanos) {
        parking.beginSlice();
        Step outcome = task.runSlice(startNanos, sliceNanos);
        if (outcome instanceof Step.Await await) {
            try {
                if (group.waits.park(this, await.until())) {
                    return false;
                }
                task.woken();
            } catch (Throwable failure) {
                // The lane may be parked already, so only a wake-up can say who queues it.
                task.fail(failure);
                wake();
                return false;
            }
        } else if (outcome == Step.Status.DONE) {
            task.afterEnd();
            return false;
        }
        return true;
    }

    /** The lane and whom it waits for. */
    public String describeWait() {
        Wait wait = parking.parkedOn();
        if (wait == null) {
            return this + " is not parked";
        }
        List<LaneHandle> awaited = new ArrayList<>();
        wait.forEachAwaited(awaited::add);
        return this + " waits (" + wait.reason() + ")" + (awaited.isEmpty() ? "" : " for " + awaited);
    }

    /** The same in every run, so that a set of lanes is woken in an order that a seeded run repeats. */
    @Override
    public int hashCode() {
        return 31 * Long.hashCode(group.id) + number;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public String toString() {
        return task.toString();
    }
}
