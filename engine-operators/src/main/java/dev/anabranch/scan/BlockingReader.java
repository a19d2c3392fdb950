package dev.anabranch.scan;

import dev.anabranch.source.BlockingCalls;
import dev.anabranch.source.Split;
import dev.anabranch.source.SplitReader;
import dev.anabranch.vector.Batch;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Reads a split of a source that blocks. Each of the source's calls is made on another thread, one at a time, while
 * the lane waits for {@link #pending}. Nothing is read ahead, since a batch stays valid only until the next call.
 */
final class BlockingReader implements SplitReader {
    private static final CompletionStage<Boolean> READ = CompletableFuture.completedFuture(true);

    private final Split split;
    private final BlockingCalls calls;

    // Handed between threads by the calls' futures.
    private @Nullable SplitReader reader;
    private @Nullable CompletionStage<?> ready;
    private @Nullable Batch batch;

    BlockingReader(Split split, BlockingCalls calls) {
        this.split = split;
        this.calls = calls;
    }

    @Override
    public CompletionStage<?> pending() {
        return calls.start(this::read).thenCompose(_ -> ready == null ? READ : ready.thenApply(value -> true));
    }

    /** If the source has a future, the lane waits for that and gets no rows this time, so that no thread has to wait. */
    private void read() {
        if (reader == null) {
            reader = split.open();
        }
        ready = ready == null ? reader.pending() : null;
        batch = ready == null ? reader.next() : Batch.of(0);
    }

    @Override
    public @Nullable Batch next() {
        return batch;
    }

    @Override
    public void close() {
        calls.abandonThen(() -> {
            if (reader != null) {
                reader.close();
            }
        });
    }
}
