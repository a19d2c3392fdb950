package dev.anabranch.store;

import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.Scratch;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads stored rows into batches, each valid until the next call. A store may have more columns after those that it
 * reads. For one thread.
 */
public final class RowReader {
    private final int[] columns;
    private final int batchRows;
    private final BatchBuffer buffer;
    private int[] addresses = Scratch.NO_INTS;
    private int positionAfter;

    public RowReader(RowLayout layout, int batchRows) {
        this.batchRows = batchRows;
        columns = IntStream.range(0, layout.schema().size()).toArray();
        buffer = new BatchBuffer(layout.schema());
    }

    /** The rows that follow a position, of which 0 is the first, in order of addition; null if there are none. */
    public @Nullable Batch readFrom(RowStore store, int position) {
        int most = (int) Math.min(batchRows, store.rowCount());
        addresses = Scratch.atLeast(addresses, most);
        int count = store.list(position, store.pageCount(), addresses, 0, most);
        if (count == 0) {
            return null;
        }
        Batch batch = read(store, addresses, 0, count);
        positionAfter = addresses[batch.rowCount() - 1] + store.layout().width();
        return batch;
    }

    /** The position after the rows that {@link #readFrom} last gave. */
    public int positionAfter() {
        return positionAfter;
    }

    /** A batch of the first of these rows, at least one. */
    public Batch read(RowStore store, int[] rows, int from, int count) {
        return store.read(columns, rows, from, Math.min(count, batchRows), buffer);
    }

    BatchBuffer buffer() {
        return buffer;
    }
}
