package dev.anabranch.execution;

import dev.anabranch.source.Blocking;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Runs one query's tasks that block. The query does not end while one is left. Thread-safe. */
final class BlockingWork {
    private final QueryRun query;
    private final Set<Runnable> queued = ConcurrentHashMap.newKeySet();
    private final Set<Future<?>> interruptible = ConcurrentHashMap.newKeySet();

    BlockingWork(QueryRun query) {
        this.query = query;
    }

    /** Called by a lane or by another such task, so that the query is still open. */
    void execute(NodeRun node, Runnable task) {
        if (query.resources.workers().count() == 0) {
            query.attempt(node, task);
            return;
        }
        Runnable held = () -> {
            query.inHostContext(() -> query.attempt(node, task));
            query.release();
        };
        query.hold();
        queued.add(held);
        submit(held, query.resources.threads().blocking());
        if (query.isStopping()) {
            hurry();
        }
    }

    /** Starts the factory of a scan whose source blocks, which lists its splits, and then goes on. */
    void startScan(NodeRun scan, Blocking blocking, Runnable then) {
        FutureTask<Boolean> start = new FutureTask<>(() -> query.attempt(scan, scan::factory), true);
        if (blocking == Blocking.INTERRUPTIBLY) {
            interruptible.add(start);
        }
        execute(scan, () -> {
            if (!query.isStopping()) {
                start.run();
                if (start.isCancelled()) {
                    Thread.interrupted();
                }
                then.run();
            }
        });
    }

    /** Keeps a stopped query from waiting for such a start, or behind other queries' calls, which may block for long. */
    void hurry() {
        interruptible.forEach(start -> start.cancel(true));
        queued.forEach(task -> submit(task, query.resources.threads().reserve()));
    }

    private void submit(Runnable task, Executor pool) {
        pool.execute(() -> {
            if (queued.remove(task)) {
                task.run();
            }
        });
    }
}
