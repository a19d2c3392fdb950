package dev.anabranch.schedule;

import dev.anabranch.operator.LaneHandle;
import dev.anabranch.operator.Step;
import dev.anabranch.operator.Wait;
import java.util.ArrayList;
import java.util.List;

/** A task as the scheduler sees it: queued, running, parked or ended. */
public final class Lane implements LaneHandle {
    final LaneGroup group;
    final ParkState parking = new ParkState();
    final Task task;

    // Guarded by the lock of the wait graph.
    boolean waitsForReader;
    long lastSearch;

    Lane(LaneGroup group, Task task) {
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
            group.scheduler.enqueue(this, first);
        }
    }

    @Override
    public void wakeIfWaitIsOver() {
        if (parking.wakeIfWaitIsOver()) {
            group.scheduler.enqueue(this, false);
        }
    }

    @Override
    public void dismiss() {
        task.dismiss();
        wake();
    }

    /** Runs one slice, and returns whether the lane should be queued again. */
    boolean run(long startNanos, long sliceNanos) {
        parking.beginSlice();
        Step outcome = task.runSlice(startNanos, sliceNanos);
        if (outcome instanceof Step.Await await) {
            return !group.waits.park(this, await.until());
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

    @Override
    public String toString() {
        return task.toString();
    }
}
