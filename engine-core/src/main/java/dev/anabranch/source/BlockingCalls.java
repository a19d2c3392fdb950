package dev.anabranch.source;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** One lane's calls to a host's code that blocks, of which one at a time is under way. */
public final class BlockingCalls {
    private final Executor executor;
    private final boolean mayInterrupt;
    private @Nullable Future<?> call;

    /** Completes when the thread has left the host's code, which for a cancelled call is later than the call does. */
    private CompletableFuture<Boolean> returned = CompletableFuture.completedFuture(true);

    /** {@code executor} is the lane's {@code blockingExecutor()}. */
    public BlockingCalls(Executor executor, Blocking blocking) {
        this.executor = executor;
        mayInterrupt = blocking == Blocking.INTERRUPTIBLY;
    }

    /** Starts a call. The future completes when it has returned, or with what it threw. */
    public CompletableFuture<?> start(Runnable work) {
        CompletableFuture<Boolean> left = new CompletableFuture<>();
        FutureTask<Boolean> task = new FutureTask<>(work, true);
        call = task;
        returned = left;
        executor.execute(() -> {
            task.run();
            // The interrupt was meant for that call, not for whatever follows it on this thread.
            if (task.isCancelled()) {
                Thread.interrupted();
            }
            left.complete(true);
        });
        return left.thenRun(() -> rethrow(task));
    }

    private static void rethrow(Future<?> finished) {
        try {
            finished.get();
        } catch (ExecutionException | InterruptedException failure) {
            Throwable cause = Objects.requireNonNullElse(failure.getCause(), failure);
            throw cause instanceof CompletionException wrapped ? wrapped : new CompletionException(cause);
        }
    }

    /** Gives up the call that is under way, if any, and makes a last one once that has returned. */
    public void abandonThen(Runnable last) {
        if (call != null) {
            call.cancel(mayInterrupt);
        }
        returned = returned.whenComplete((unused, never) -> executor.execute(last));
    }
}
