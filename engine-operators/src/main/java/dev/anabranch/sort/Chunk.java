package dev.anabranch.sort;

import dev.anabranch.operator.OperatorContext;
import dev.anabranch.store.RowLayout;
import dev.anabranch.store.RowReader;
import dev.anabranch.store.RowStore;
import dev.anabranch.type.SortKey;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that are few enough to sort in one step and in cache: gathered, sorted, then read out. For one thread. */
final class Chunk {
    private final RowStore store;
    private final RowSorter sorter;
    private final RowReader reader;
    private int[] sorted = Scratch.NO_INTS;
    private int next;
    private int end = -1;

    Chunk(OperatorContext context, RowLayout layout, List<SortKey> keys) {
        store = new RowStore(layout, context.memory());
        sorter = new RowSorter(new KeyRanks(layout, keys), context.memory());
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
        int count = (int) store.rowCount();
        sorted = sorter.addresses(count);
        store.list(0, store.pageCount(), sorted, 0, count);
        sorter.sort(store, count);
        next = 0;
        end = Math.min(most, count);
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
