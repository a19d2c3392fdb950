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
    private @Nullable Call call;

    private CompletableFuture<Boolean> returned = CompletableFuture.completedFuture(true);

    /** {@code executor} is the lane's {@code blockingExecutor()}. */
    public BlockingCalls(Executor executor, Blocking blocking) {
        this.executor = executor;
        mayInterrupt = blocking == Blocking.INTERRUPTIBLY;
    }

    /** One call, as the task that the executor gets. The engine abandons it as soon as its query stops. */
    public static final class Call implements Runnable {
        private final FutureTask<Boolean> task;
        private final boolean mayInterrupt;

        /** Completes when the thread has left the host's code, which for an abandoned call is later than the task does. */
        private final CompletableFuture<Boolean> left = new CompletableFuture<>();

        private Call(Runnable work, boolean mayInterrupt) {
            task = new FutureTask<>(work, true);
            this.mayInterrupt = mayInterrupt;
        }

        @Override
        public void run() {
            task.run();
            // The interrupt was meant for that call, not for whatever follows it on this thread.
            if (mayInterrupt && task.isCancelled()) {
                Thread.interrupted();
            }
            left.complete(true);
        }

        /** Keeps the call from being made or, if that is allowed, interrupts it. Any thread may. */
        public void abandon() {
            task.cancel(mayInterrupt);
        }
    }

    /** Starts a call. The future completes when it has returned, or with what it threw. */
    public CompletableFuture<?> start(Runnable work) {
        Call started = new Call(work, mayInterrupt);
        call = started;
        returned = started.left;
        executor.execute(started);
        return started.left.thenRun(() -> rethrow(started.task));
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
            call.abandon();
        }
        returned = returned.whenComplete((_, _) -> executor.execute(last));
    }
}
