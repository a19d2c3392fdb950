package dev.anabranch.sort;

import dev.anabranch.vector.Batch;
import org.jspecify.annotations.Nullable;

/**
 * Borrowed rows, of which those from {@code next} to {@code end} of a list or, without one, of the batch have yet to be
 * copied.
 */
final class OfferedRows {
    final Batch batch;
    final int @Nullable [] rows;
    final int end;
    int next;

    OfferedRows(Batch batch, int @Nullable [] rows, int end) {
        this.batch = batch;
        this.rows = rows;
        this.end = end;
    }

    OfferedRows(Batch batch) {
        this(batch, null, batch.rowCount());
    }

    int left() {
        return end - next;
    }

    /** Copies rows to a chunk, at least one, and returns whether that has now reached this weight. */
    boolean fill(Chunk chunk, long weight) {
        next += chunk.add(batch, rows, next, left(), weight);
        return left() > 0 || chunk.weight() >= weight;
    }
}
