package dev.anabranch.schedule;

import java.util.concurrent.Executor;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TransferQueue;

/** A bounded pool that starts a thread only when none is idle, and ends one that has long been. Thread-safe. */
final class HelperPool implements Executor {
    static final long IDLE_SECONDS = 30;

    private final TransferQueue<Runnable> tasks = new LinkedTransferQueue<>();
    private final ThreadPoolExecutor pool;

    HelperPool(int size, ThreadFactory factory) {
        // Once the engine has closed, all that can still come is the last signal to a subscriber.
        pool = new ThreadPoolExecutor(
                size, size, IDLE_SECONDS, TimeUnit.SECONDS, tasks, factory, (task, closed) -> task.run());
        pool.allowCoreThreadTimeOut(true);
    }

    /** Throws, and never runs the task, if it has no thread and cannot make one. The task must throw nothing. */
    @Override
    public void execute(Runnable task) {
        if (tasks.tryTransfer(task)) {
            return;
        }
        try {
            pool.execute(task);
        } catch (RuntimeException | Error noThread) {
            tasks.add(task);
            if (pool.getPoolSize() == 0 && tasks.remove(task)) {
                throw noThread;
            }
        }
    }

    void shutdown() {
        pool.shutdown();
    }
}
