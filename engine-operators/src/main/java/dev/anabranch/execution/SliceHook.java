package dev.anabranch.execution;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The host's hook around one query's work. Calls must not nest, since a hook may clear its context on leaving. */
final class SliceHook {
    private final @Nullable Consumer<Runnable> hook;
    private final Consumer<Throwable> failQuery;

    SliceHook(@Nullable Consumer<Runnable> hook, Consumer<Throwable> failQuery) {
        this.hook = hook;
        this.failQuery = failQuery;
    }

    boolean isSet() {
        return hook != null;
    }

    /** Runs an action that throws nothing inside the hook. If the hook fails, the query does, and the action still runs. */
    void around(Runnable action) {
        if (hook == null) {
            action.run();
            return;
        }
        Thread caller = Thread.currentThread();
        AtomicBoolean hasRun = new AtomicBoolean();
        try {
            hook.accept(() -> {
                if (!caller.equals(Thread.currentThread()) || hasRun.getAndSet(true)) {
                    throw broken();
                }
                action.run();
            });
        } catch (Throwable thrown) {
            failQuery.accept(thrown);
        }
        if (!hasRun.getAndSet(true)) {
            failQuery.accept(broken());
            action.run();
        }
    }

    private static QueryException broken() {
        return new QueryException(
                ErrorCategory.BROKEN_CONTRACT, "the slice hook must run its argument once, on the calling thread");
    }
}
