package dev.anabranch.scan;

import dev.anabranch.source.BlockingCalls;
import dev.anabranch.source.Split;
import dev.anabranch.source.SplitReader;
import dev.anabranch.vector.Batch;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Reads a split of a source that blocks. Each of the source's calls is made on another thread, one at a time, while
 * the lane waits for {@link #pending}. Nothing is read ahead, since a batch stays valid only until the next call.
 */
final class BlockingReader implements SplitReader {
    private final Split split;
    private final BlockingCalls calls;

    // Handed between threads by the calls' futures.
    private @Nullable SplitReader reader;
    private @Nullable Batch batch;

    BlockingReader(Split split, BlockingCalls calls) {
        this.split = split;
        this.calls = calls;
    }

    @Override
    public CompletionStage<?> pending() {
        return calls.start(() -> {
            if (reader == null) {
                reader = split.open();
            }
            CompletionStage<?> ready = reader.pending();
            if (ready != null) {
                await(ready);
            }
            batch = reader.next();
        });
    }

    private static void await(CompletionStage<?> ready) {
        try {
            ready.toCompletableFuture().get();
        } catch (ExecutionException | InterruptedException failure) {
            throw new CompletionException(Objects.requireNonNullElse(failure.getCause(), failure));
        }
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
