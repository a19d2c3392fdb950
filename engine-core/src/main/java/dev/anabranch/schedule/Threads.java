package dev.anabranch.schedule;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Every thread that an engine makes: its workers, if it has its own, and helpers for what a worker must not do. A
 * helper starts when first needed and ends when it has long been idle. Thread-safe.
 */
public final class Threads implements AutoCloseable {
    private final @Nullable ThreadFactory hostFactory;
    private final Set<Thread> made = new HashSet<>();
    /** Those of them that have called {@link #close}. Guarded by the same lock. */
    private final Set<Thread> closers = new HashSet<>();

    private final HelperPool blocking;
    private final HelperPool reserve;
    private final ScheduledThreadPoolExecutor timer;

    /** Without a factory of the host's, threads are daemons named for their job. */
    public Threads(@Nullable ThreadFactory hostFactory, int blockingThreads) {
        this.hostFactory = hostFactory;
        blocking = new HelperPool(blockingThreads, factory("blocking"));
        reserve = new HelperPool(blockingThreads, factory("reserve"));
        timer = new ScheduledThreadPoolExecutor(1, factory("timer"), new ThreadPoolExecutor.DiscardPolicy());
        timer.setRemoveOnCancelPolicy(true);
        timer.setKeepAliveTime(HelperPool.IDLE_SECONDS, TimeUnit.SECONDS);
        timer.allowCoreThreadTimeOut(true);
    }

    ThreadFactory factory(String job) {
        AtomicInteger numbers = new AtomicInteger();
        return task -> {
            Thread thread;
            if (hostFactory == null) {
                // Whichever host thread happens to need it first must not leave its thread-locals in it.
                thread = new Thread(null, task, "anabranch-" + job + "-" + numbers.getAndIncrement(), 0, false);
                thread.setDaemon(true);
            } else {
                thread = Objects.requireNonNull(hostFactory.newThread(task), "the thread factory gave no thread");
            }
            synchronized (made) {
                made.removeIf(old -> old.getState() == Thread.State.TERMINATED);
                made.add(thread);
            }
            return thread;
        };
    }

    /** For a host's code that blocks. Like the others, it throws if it has no thread and cannot make one. */
    public Executor blocking() {
        return blocking;
    }

    /** For work that must not queue behind that: the closing of a stopped query, and what a host's executor refused. */
    public Executor reserve() {
        return reserve;
    }

    /** Runs a brief action after a delay. */
    public Future<?> after(long nanos, Runnable action) {
        return timer.schedule(action, nanos, TimeUnit.NANOSECONDS);
    }

    /**
     * Has a host's executor run a task on another thread. If it refuses, or would run the task inside this call, where
     * locks may be held, a reserve thread runs it.
     */
    public void handOff(Executor executor, Runnable task) {
        AtomicReference<@Nullable Thread> submitter = new AtomicReference<>(Thread.currentThread());
        // An executor that fails to start a thread may throw and yet keep the task.
        AtomicBoolean isTaken = new AtomicBoolean();
        Runnable once = () -> {
            if (!isTaken.getAndSet(true)) {
                task.run();
            }
        };
        try {
            executor.execute(() -> {
                if (Thread.currentThread().equals(submitter.get())) {
                    reserve.execute(once);
                } else {
                    once.run();
                }
            });
        } catch (RuntimeException | Error refused) {
            reserve.execute(once);
        } finally {
            submitter.set(null);
        }
    }

    /** Waits for every thread but the caller to end. Workers must have been told to. */
    @Override
    public void close() {
        blocking.shutdown();
        reserve.shutdown();
        timer.shutdownNow();
        List<Thread> all;
        synchronized (made) {
            all = new ArrayList<>(made);
            // Two subscribers that close the engine would otherwise wait for each other.
            if (made.contains(Thread.currentThread())) {
                closers.add(Thread.currentThread());
                all.removeAll(closers);
            }
        }
        boolean interrupted = false;
        for (Thread thread : all) {
            while (thread.isAlive()) {
                try {
                    thread.join();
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
