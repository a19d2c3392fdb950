package dev.anabranch.schedule;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Who runs a scheduler's lanes: threads of the engine's own, tasks on a host's executor, or, with no workers, the
 * threads that wait for a query. Thread-safe.
 */
public final class Workers {
    private final Scheduler scheduler;
    private final BooleanSupplier whenIdle;
    private final int count;
    private final List<Sleeper> sleepers = new CopyOnWriteArrayList<>();
    private final AtomicInteger wakingReaders = new AtomicInteger();
    private volatile boolean usesExecutor;
    private volatile boolean waitersWork;
    private volatile boolean stopped;

    /** {@code whenIdle} is asked, under no lock, by a thread that finds no runnable lane; true means look again. */
    public Workers(Scheduler scheduler, int count, BooleanSupplier whenIdle) {
        this.scheduler = scheduler;
        this.count = count;
        this.whenIdle = whenIdle;
        waitersWork = count == 0;
    }

    public int count() {
        return count;
    }

    /** Starts the workers: as threads, or, given an executor, as tasks that are submitted while there is work. */
    public void start(Threads threads, @Nullable Executor executor) {
        usesExecutor = executor != null;
        ThreadFactory factory = threads.factory("worker");
        for (int i = 0; i < count; i++) {
            if (executor == null) {
                Sleeper sleeper = new Sleeper();
                sleepers.add(sleeper);
                factory.newThread(() -> work(sleeper)).start();
            } else {
                scheduler.listAsIdle(new Guest(threads, executor));
            }
        }
    }

    private void work(Sleeper sleeper) {
        BooleanSupplier isStopped = this::betweenSlices;
        while (!stopped) {
            // An interrupt left by a host's code would otherwise keep the worker from sleeping.
            Thread.interrupted();
            workThenSleep(isStopped, sleeper, Long.MAX_VALUE);
        }
    }

    /**
     * Returns whether to stop. With a worker on every core, a reader that has been woken would wait several
     * milliseconds for the operating system to give it one, so workers offer it theirs.
     */
    @SuppressWarnings("ThreadPriorityCheck") // Only latency depends on it.
    private boolean betweenSlices() {
        if (wakingReaders.get() > 0) {
            Thread.yield();
        }
        return stopped;
    }

    private void workThenSleep(BooleanSupplier done, Sleeper sleeper, long mostNanos) {
        sleeper.reset();
        if (scheduler.runLanes(sleeper.asWorker, done, mostNanos)) {
            try {
                if (!done.getAsBoolean() && !whenIdle.getAsBoolean()) {
                    sleeper.sleep(mostNanos, true);
                }
            } finally {
                scheduler.unlist(sleeper.asWorker);
            }
        }
    }

    /** A worker on a host's executor. It gives its thread back after each slice, so the host's own tasks get turns. */
    private final class Guest implements Worker {
        private final Threads threads;
        private final Executor executor;

        Guest(Threads threads, Executor executor) {
            this.threads = threads;
            this.executor = executor;
        }

        @Override
        public void signal() {
            if (stopped) {
                return;
            }
            threads.handOff(executor, () -> {
                if (!scheduler.runLanes(this, Workers.this::betweenSlices, scheduler.sliceNanos)) {
                    signal();
                }
            });
        }
    }

    /**
     * Returns when {@code done} holds, and perhaps sooner: after an interrupt, or after sleeping for up to
     * {@code mostNanos}. Whoever makes it hold signals the sleeper.
     */
    public void await(BooleanSupplier done, Sleeper sleeper, long mostNanos) {
        if (waitersWork) {
            try {
                workThenSleep(done, sleeper, mostNanos);
            } finally {
                scheduler.passOn();
            }
        } else {
            sleeper.reset();
            if (!done.getAsBoolean()) {
                // With a worker idle there is a core to spare, and a reader that parks for every packet is slow.
                sleeper.sleep(mostNanos, scheduler.hasIdleWorker(), wakingReaders);
            }
        }
    }

    /** From now on queries only close, which must not depend on an executor that its host may have shut down. */
    public void beginClosing() {
        waitersWork |= usesExecutor;
    }

    /** Tells the workers to end. Every query must have ended. */
    public void stop() {
        stopped = true;
        sleepers.forEach(Sleeper::signal);
    }
}
