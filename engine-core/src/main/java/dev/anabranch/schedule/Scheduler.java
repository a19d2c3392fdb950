package dev.anabranch.schedule;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The workers and the queue of runnable lanes. With no workers, threads that wait for a query run the lanes. */
public final class Scheduler implements AutoCloseable {
    private final RunQueue queue;
    private final LongSupplier clock;
    private final long sliceNanos;
    private final BooleanSupplier whenIdle;
    private final List<Thread> workers = new ArrayList<>();
    private final Deque<Sleeper> idle = new ArrayDeque<>();
    private final ThreadLocal<Boolean> runsLanes = new ThreadLocal<>();
    private final AtomicLong groupIds = new AtomicLong();
    private volatile boolean closed;

    /** {@code whenIdle} is asked, under no lock, by a thread that finds no runnable lane; true means look again. */
    public Scheduler(int workerCount, RunQueue queue, LongSupplier clock, long sliceNanos, BooleanSupplier whenIdle) {
        this.whenIdle = whenIdle;
        this.queue = queue;
        this.clock = clock;
        this.sliceNanos = sliceNanos;
        for (int i = 0; i < workerCount; i++) {
            Thread worker = new Thread(this::work, "anabranch-worker-" + i);
            worker.setDaemon(true);
            workers.add(worker);
        }
        workers.forEach(Thread::start);
    }

    /** {@code breaksDeadlocks} is false only to show that tests notice a hang. */
    public LaneGroup newGroup(boolean breaksDeadlocks) {
        return new LaneGroup(this, groupIds.getAndIncrement(), new WaitGraph(breaksDeadlocks));
    }

    /** Whether the calling thread is inside a lane, where waiting for a query could wait for itself. */
    public boolean isInsideLane() {
        return runsLanes.get() != null;
    }

    /**
     * Returns when {@code done} holds, and perhaps sooner: after an interrupt, or after sleeping for up to
     * {@code mostNanos}. Whoever makes it hold signals the sleeper.
     */
    public void await(BooleanSupplier done, Sleeper sleeper, long mostNanos) {
        if (workers.isEmpty()) {
            runLanes(done, sleeper, mostNanos);
        } else {
            sleeper.reset();
            if (!done.getAsBoolean()) {
                // With a worker idle there is a core to spare, and a reader that parks for every packet is slow.
                sleeper.sleep(mostNanos, hasIdleWorker());
            }
        }
    }

    private synchronized boolean hasIdleWorker() {
        return !idle.isEmpty();
    }

    void enqueue(Lane lane, boolean first) {
        Sleeper sleeper;
        synchronized (this) {
            queue.add(lane, first);
            sleeper = idle.poll();
        }
        signal(sleeper);
    }

    private void work() {
        Sleeper sleeper = new Sleeper();
        BooleanSupplier isClosed = () -> closed;
        while (!closed) {
            // An interrupt left by a host's code would otherwise keep the worker from sleeping.
            Thread.interrupted();
            runLanes(isClosed, sleeper, Long.MAX_VALUE);
        }
    }

    /** Runs lanes until none is runnable, and then sleeps once; or until the time is up. */
    private void runLanes(BooleanSupplier done, Sleeper sleeper, long mostNanos) {
        runsLanes.set(true);
        sleeper.reset();
        try {
            long since = clock.getAsLong();
            boolean isOverdue = false;
            Lane lane = done.getAsBoolean() ? null : next(null, false, 0, sleeper);
            while (lane != null) {
                long start = clock.getAsLong();
                boolean again = lane.run(start, sliceNanos);
                long now = clock.getAsLong();
                isOverdue = now - since >= mostNanos;
                boolean leaving = isOverdue
                        || done.getAsBoolean()
                        || Thread.currentThread().isInterrupted();
                lane = next(lane, again, now - start, leaving ? null : sleeper);
            }
            if (!isOverdue
                    && !done.getAsBoolean()
                    && !Thread.currentThread().isInterrupted()
                    && !whenIdle.getAsBoolean()) {
                sleeper.sleep(mostNanos, true);
            }
        } finally {
            runsLanes.set(null);
            leave(sleeper);
        }
    }

    /** Ends a slice and takes the next lane, under one lock so that a lone lane stays on its worker. */
    private synchronized @Nullable Lane next(@Nullable Lane ran, boolean again, long nanos, @Nullable Sleeper taker) {
        if (ran != null) {
            queue.charge(ran, nanos);
            if (again) {
                queue.add(ran, false);
            }
        }
        Lane lane = taker == null ? null : queue.poll();
        if (lane == null && taker != null) {
            idle.push(taker);
        }
        return lane;
    }

    /** A thread that is not a worker may not come back, so it passes on any work that it was woken for. */
    private void leave(Sleeper sleeper) {
        Sleeper other;
        synchronized (this) {
            idle.remove(sleeper);
            other = workers.isEmpty() && !queue.isEmpty() ? idle.poll() : null;
        }
        signal(other);
    }

    private static void signal(@Nullable Sleeper sleeper) {
        if (sleeper != null) {
            sleeper.signal();
        }
    }

    /** Stops the workers and waits for them. Every query must have ended. */
    @Override
    public void close() {
        closed = true;
        synchronized (this) {
            idle.forEach(Sleeper::signal);
        }
        boolean interrupted = false;
        for (Thread worker : workers) {
            while (worker.isAlive()) {
                try {
                    worker.join();
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
