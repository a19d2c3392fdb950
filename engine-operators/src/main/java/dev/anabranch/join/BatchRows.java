package dev.anabranch.join;

import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.Selector;
import java.util.BitSet;

/** Right rows in a batch. For one thread. */
final class BatchRows implements RightRows {
    private final BitSet matched = new BitSet();
    private Batch batch = Batch.of(0);

    /** Finds the same rows in another batch. */
    void view(Batch rows) {
        batch = rows;
    }

    void reset(Batch rows) {
        batch = rows;
        matched.clear();
    }

    @Override
    public Batch read(int[] columns, int[] rows, int count, BatchBuffer buffer, Selector selector) {
        return selector.select(batch.project(columns), rows, count);
    }

    @Override
    public byte markOf(int row) {
        return matched.get(row) ? Marks.MATCHED : Marks.NONE;
    }

    /** No method that reads batches is null-aware, so the mark is a match. */
    @Override
    public boolean mark(int row, byte mark) {
        boolean isNews = !matched.get(row);
        matched.set(row);
        return isNews;
    }
}
