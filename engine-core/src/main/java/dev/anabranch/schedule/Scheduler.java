package dev.anabranch.schedule;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.IntUnaryOperator;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The queue of runnable lanes, and the loop in which a thread runs them slice by slice. {@link Workers} supplies the
 * threads. Thread-safe.
 */
public final class Scheduler {
    final LongSupplier clock;
    final long sliceNanos;
    private final FairRunQueue fair = new FairRunQueue();
    private final RunQueue unfair;
    private final List<Lane> running = new ArrayList<>();
    private final Deque<Worker> idle = new ArrayDeque<>();
    private final ThreadLocal<Boolean> runsLanes = new ThreadLocal<>();
    private final AtomicLong groupIds = new AtomicLong();
    private RunQueue queue = fair;

    /** While scheduling is not fair, {@code chooser} picks the next of that many runnable lanes, oldest first. */
    public Scheduler(LongSupplier clock, long sliceNanos, IntUnaryOperator chooser) {
        this.clock = clock;
        this.sliceNanos = sliceNanos;
        unfair = new ChosenRunQueue(chooser);
    }

    public synchronized void setFair(boolean isFair) {
        RunQueue before = queue;
        queue = isFair ? fair : unfair;
        while (!before.equals(queue) && !before.isEmpty()) {
            queue.add(Objects.requireNonNull(before.poll()), false);
        }
    }

    public synchronized void setShortQueryRows(long rows) {
        fair.setShortQueryRows(rows);
    }

    /** {@code breaksDeadlocks} is false only to show that tests notice a hang. */
    public LaneGroup newGroup(double weight, boolean breaksDeadlocks) {
        return new LaneGroup(this, groupIds.getAndIncrement(), weight, new WaitGraph(breaksDeadlocks));
    }

    /** Whether the calling thread is doing a query's work, where waiting for a query could wait for itself. */
    public boolean isInsideLane() {
        return runsLanes.get() != null;
    }

    /** Does work for a query off the workers, during which the thread counts as {@linkplain #isInsideLane inside a lane}. */
    public void runAsLane(Runnable work) {
        Boolean before = runsLanes.get();
        runsLanes.set(true);
        try {
            work.run();
        } finally {
            runsLanes.set(before);
        }
    }

    /**
     * Runs an action that starts a query's lanes, and then those lanes on this thread, for one slice in all. What is
     * left goes to the workers. That spares a tiny query the waking of two threads, which costs more than it does.
     * Call it within {@link #runAsLane}.
     */
    public void runHere(LaneGroup group, Runnable start) {
        Queue<Lane> kept = new ArrayDeque<>();
        synchronized (this) {
            group.kept = kept;
        }
        try {
            start.run();
            long since = clock.getAsLong();
            long now = since;
            for (Lane lane = take(kept); lane != null; lane = now - since < sliceNanos ? take(kept) : null) {
                long before = now;
                boolean again = lane.run(before, sliceNanos - (before - since));
                now = clock.getAsLong();
                synchronized (this) {
                    lane.settle(now - before);
                    if (again) {
                        kept.add(lane);
                    }
                }
            }
        } finally {
            synchronized (this) {
                group.kept = null;
            }
            kept.forEach(Lane::start);
        }
    }

    private synchronized @Nullable Lane take(Queue<Lane> kept) {
        return kept.poll();
    }

    void enqueue(Lane lane, boolean first) {
        Worker worker;
        synchronized (this) {
            if (lane.group.kept != null) {
                lane.group.kept.add(lane);
                return;
            }
            add(lane, first);
            worker = idle.poll();
            if (worker == null) {
                makeWayFor(lane);
            } else {
                lane.group.cpuWaits.expectWorker();
            }
        }
        if (worker != null) {
            worker.signal();
        }
    }

    private void add(Lane lane, boolean first) {
        queue.add(lane, first);
        lane.group.cpuWaits.queuedLanes++;
    }

    private void makeWayFor(Lane lane) {
        if (running.isEmpty()) {
            return;
        } else if (lane.group.cpuWaits.isLeftOut()) {
            lane.group.cpuWaits.begin(clock.getAsLong());
        }
        Lane displaced = queue.displacedBy(lane, running);
        if (displaced != null) {
            displaced.preempt();
        }
    }

    /**
     * Runs lanes until none is runnable, lists the worker as idle and returns true. It returns false sooner, once
     * {@code done} holds, the thread is interrupted or the time is up.
     */
    boolean runLanes(Worker worker, BooleanSupplier done, long mostNanos) {
        runsLanes.set(true);
        try {
            long since = clock.getAsLong();
            long start = since;
            boolean leaving = done.getAsBoolean();
            Lane lane = leaving ? null : next(worker, start);
            while (lane != null) {
                boolean again = lane.run(start, sliceNanos);
                long now = clock.getAsLong();
                leaving = now - since >= mostNanos
                        || done.getAsBoolean()
                        || Thread.currentThread().isInterrupted();
                lane = endSlice(lane, again, start, now, leaving ? null : worker);
                start = now;
            }
            return !leaving;
        } finally {
            runsLanes.set(null);
        }
    }

    /** Ends a slice and takes the next lane, under one lock so that a lone lane stays on its worker. */
    private synchronized @Nullable Lane endSlice(
            Lane ran, boolean again, long start, long now, @Nullable Worker taker) {
        CpuWaits waits = ran.group.cpuWaits;
        running.remove(ran);
        waits.runningLanes--;
        ran.settle(now - start);
        queue.charge(ran, Math.max(1, now - start));
        if (again) {
            add(ran, false);
        }
        Lane lane = taker == null ? null : next(taker, now);
        if (lane != null && waits.isLeftOut()) {
            waits.begin(now);
        }
        return lane;
    }

    private synchronized @Nullable Lane next(Worker taker, long now) {
        Lane lane = queue.poll();
        if (lane == null) {
            idle.push(taker);
            return null;
        }
        CpuWaits waits = lane.group.cpuWaits;
        waits.queuedLanes--;
        waits.runningLanes++;
        waits.end(now);
        running.add(lane);
        return lane;
    }

    synchronized boolean hasIdleWorker() {
        return !idle.isEmpty();
    }

    synchronized void listAsIdle(Worker worker) {
        idle.push(worker);
    }

    synchronized void unlist(Worker worker) {
        idle.remove(worker);
    }

    /** For a thread that may not come back: passes on any work that it was woken for or has left. */
    void passOn() {
        Worker other;
        synchronized (this) {
            other = queue.isEmpty() ? null : idle.poll();
        }
        if (other != null) {
            other.signal();
        }
    }
}
