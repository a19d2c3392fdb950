package dev.anabranch.schedule;

import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Every thread that an engine makes: its workers, if it has its own, and helpers for what a worker must not do. A
 * helper starts when first needed and ends when it has long been idle. Thread-safe.
 */
public final class Threads implements AutoCloseable {
    private static final long IDLE_SECONDS = 30;

    private final @Nullable ThreadFactory hostFactory;
    private final Set<Thread> made = new HashSet<>();
    private final ThreadPoolExecutor blocking;
    private final ThreadPoolExecutor reserve;
    private final ScheduledThreadPoolExecutor timer;

    /** Without a factory of the host's, threads are daemons named for their job. */
    public Threads(@Nullable ThreadFactory hostFactory, int blockingThreads) {
        this.hostFactory = hostFactory;
        blocking = pool(blockingThreads, "blocking");
        reserve = pool(blockingThreads, "reserve");
        timer = new ScheduledThreadPoolExecutor(1, factory("timer"), new ThreadPoolExecutor.DiscardPolicy());
        timer.setRemoveOnCancelPolicy(true);
        endWhenIdle(timer);
    }

    private ThreadPoolExecutor pool(int size, String job) {
        // Once the engine has closed, all that can still come is the last signal to a subscriber.
        RejectedExecutionHandler runHere = (task, pool) -> task.run();
        return endWhenIdle(new ThreadPoolExecutor(
                size, size, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), factory(job), runHere));
    }

    private static ThreadPoolExecutor endWhenIdle(ThreadPoolExecutor pool) {
        pool.setKeepAliveTime(IDLE_SECONDS, TimeUnit.SECONDS);
        pool.allowCoreThreadTimeOut(true);
        return pool;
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

    /** For a host's code that blocks. */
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
        try {
            executor.execute(() -> {
                if (Thread.currentThread().equals(submitter.get())) {
                    reserve.execute(task);
                } else {
                    task.run();
                }
            });
        } catch (RejectedExecutionException refused) {
            reserve.execute(task);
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
            all = List.copyOf(made);
        }
        boolean interrupted = false;
        for (Thread thread : all) {
            while (thread.isAlive() && !thread.equals(Thread.currentThread())) {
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
