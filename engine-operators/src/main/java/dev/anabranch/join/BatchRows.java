package dev.anabranch.join;

import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.Selector;
import java.util.BitSet;

/** Right rows in a batch. For one thread. */
final class BatchRows implements RightRows {
    private final BitSet matched = new BitSet();
    private Batch batch = Batch.of(0);

    void reset(Batch rows) {
        batch = rows;
        matched.clear();
    }

    @Override
    public Batch read(int[] columns, int[] rows, int count, BatchBuffer buffer, Selector selector) {
        return selector.select(batch.project(columns), rows, count);
    }

    @Override
    public boolean isMatched(int row) {
        return matched.get(row);
    }

    @Override
    public void setMatched(int row) {
        matched.set(row);
    }
}
