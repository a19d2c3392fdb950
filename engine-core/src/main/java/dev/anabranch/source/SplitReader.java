package dev.anabranch.source;

import dev.anabranch.vector.Batch;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Reads one split. The engine calls it from one thread at a time, though not always the same thread. */
@FunctionalInterface
public interface SplitReader extends AutoCloseable {
    /**
     * The next rows, unchanged until the next call, or null at the end. It should return within a millisecond or so;
     * an empty batch lets other work have a turn.
     */
    @Nullable
    Batch next();

    /** Asked before each {@link #next}: a future to wait for first, without holding a worker, or null. */
    default @Nullable CompletionStage<?> pending() {
        return null;
    }

    /** Called once, however the scan ends. */
    @Override
    default void close() {}
}
