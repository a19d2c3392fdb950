package dev.anabranch.sort;

import dev.anabranch.key.RowOrder;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.store.RowLayout;
import dev.anabranch.store.RowReader;
import dev.anabranch.store.RowStore;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import org.jspecify.annotations.Nullable;

/** Rows that are few enough to sort in one step and in cache: gathered, sorted, then read out. For one thread. */
final class Chunk {
    private final RowStore store;
    private final RowSorter sorter;
    private final RowReader reader;
    private int[] sorted = Scratch.NO_INTS;
    private int next;
    private int end = -1;

    Chunk(OperatorContext context, RowLayout layout, RowOrder order) {
        store = new RowStore(layout, context.memory());
        sorter = new RowSorter(order, context.memory());
        reader = new RowReader(layout, context.batchRows());
    }

    RowStore store() {
        return store;
    }

    boolean isSorted() {
        return end >= 0;
    }

    /** Sorts the rows, of which at most {@code most} will be read. */
    void sort(int most) {
        sorted = sorter.sort(store);
        next = 0;
        end = (int) Math.min(most, store.rowCount());
    }

    /** The next sorted rows; after the last of them, null, and the chunk is empty again. */
    @Nullable
    Batch read() {
        if (next == end) {
            store.clear();
            end = -1;
            return null;
        }
        Batch batch = reader.read(store, sorted, next, end - next);
        next += batch.rowCount();
        return batch;
    }

    void close() {
        store.clear();
        sorter.close();
    }
}
