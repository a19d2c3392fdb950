package dev.anabranch.execution;

import dev.anabranch.source.Blocking;
import dev.anabranch.source.BlockingCalls;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;

/** Runs one query's tasks that block. The query does not end while one is left. Thread-safe. */
final class BlockingWork {
    private final QueryRun query;
    private final Set<Runnable> queued = ConcurrentHashMap.newKeySet();
    private final Set<BlockingCalls.Call> calls = ConcurrentHashMap.newKeySet();

    BlockingWork(QueryRun query) {
        this.query = query;
    }

    /** Called by a lane or by another such task, so that the query is still open. The task always runs. */
    void execute(NodeRun node, Runnable task) {
        Runnable guarded = watched(task, () -> query.attempt(node, task));
        if (query.resources.workers().count() == 0) {
            guarded.run();
            return;
        }
        Runnable held = () -> query.resources.scheduler().runAsLane(() -> {
            query.hook.around(guarded);
            query.release();
        });
        query.hold();
        queued.add(held);
        try {
            submit(held, query.resources.threads().blocking());
        } catch (RuntimeException | Error noThread) {
            // Failing abandons the calls, so what is left to run here is their closing.
            query.fail(node, noThread);
            if (queued.remove(held)) {
                guarded.run();
                query.release();
            }
        }
        if (query.isStopping()) {
            hurry();
        }
    }

    /** Has a task that is a source's call abandoned if the query stops before {@code running} it has ended. */
    private Runnable watched(Runnable task, Runnable running) {
        if (!(task instanceof BlockingCalls.Call call)) {
            return running;
        }
        calls.add(call);
        if (query.isStopping()) {
            call.abandon();
        }
        return () -> {
            running.run();
            calls.remove(call);
        };
    }

    /** Starts the factory of a scan whose source blocks, which lists its splits, and then goes on. */
    void startScan(NodeRun scan, Blocking blocking, Runnable then) {
        // The future completes within the task, which holds the query open, or else here, where the caller does.
        CompletableFuture<?> _ = new BlockingCalls(task -> execute(scan, task), blocking)
                .start(() -> query.attempt(scan, scan::factory))
                .thenRun(() -> query.attempt(scan, then));
    }

    /** Keeps a stopped query from waiting for its own calls, or behind other queries', which may block for long. */
    void hurry() {
        calls.forEach(BlockingCalls.Call::abandon);
        try {
            queued.forEach(task -> submit(task, query.resources.threads().reserve()));
        } catch (RuntimeException | Error noThread) {
            // They keep their turns in the pool.
        }
    }

    private void submit(Runnable task, Executor pool) {
        pool.execute(() -> {
            if (queued.remove(task)) {
                task.run();
            }
        });
    }
}
