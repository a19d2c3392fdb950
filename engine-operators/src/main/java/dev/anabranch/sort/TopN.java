package dev.anabranch.sort;

import dev.anabranch.key.RowOrder;
import dev.anabranch.operator.Input;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.Step;
import dev.anabranch.store.RowLayout;
import dev.anabranch.type.SortKey;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.Scratch;
import java.util.List;

/**
 * One lane of a sort of which only the first rows are read. Whenever it holds twice as many, it keeps the best; the
 * last of those then turns most later rows away at the door.
 */
final class TopN implements Operator {
    static final int MAX_ROWS = 16_384;
    private static final int FEWEST_ROWS_SORTED = 256;

    private final Input input;
    private final RowOrder order;
    private final int count;
    private final BatchBuffer cutoff;
    private long cutoffPrefix;
    private Chunk chunk;
    private Chunk spare;
    private boolean isEmitting;
    private long[] prefixes = Scratch.NO_LONGS;
    private int[] admitted = Scratch.NO_INTS;

    TopN(OperatorContext context, Input input, RowLayout layout, List<SortKey> keys, int count) {
        this.input = input;
        this.count = count;
        order = new RowOrder(layout.schema(), keys);
        cutoff = new BatchBuffer(layout.schema());
        chunk = new Chunk(context, layout, keys);
        spare = new Chunk(context, layout, keys);
    }

    @Override
    public Step step() {
        if (isEmitting) {
            Batch batch = chunk.read();
            return batch == null ? Step.DONE : Step.emit(batch);
        } else if (chunk.isSorted()) {
            keepBest();
            return Step.YIELD;
        }
        Batch batch = input.poll();
        if (batch != null) {
            admit(batch);
        }
        isEmitting = input.isFinished();
        if (!isEmitting && chunk.store().rowCount() < Math.max(FEWEST_ROWS_SORTED, 2 * count)) {
            return input.need();
        }
        chunk.sort(count);
        return Step.YIELD;
    }

    private void admit(Batch batch) {
        if (cutoff.rowCount() == 0) {
            chunk.store().append(batch, null, 0, batch.rowCount());
            return;
        }
        prefixes = order.prefixes(batch, prefixes);
        admitted = Scratch.atLeast(admitted, batch.rowCount());
        Batch last = cutoff.batch();
        int passed = 0;
        for (int row = 0; row < batch.rowCount(); row++) {
            if (order.compare(prefixes[row], batch, row, cutoffPrefix, last, 0) < 0) {
                admitted[passed++] = row;
            }
        }
        chunk.store().append(batch, admitted, 0, passed);
    }

    /** Moves a batch of the best rows to the spare chunk, which takes over once it has them all. */
    private void keepBest() {
        Batch batch = chunk.read();
        if (batch == null) {
            Chunk emptied = chunk;
            chunk = spare;
            spare = emptied;
            return;
        }
        spare.store().append(batch, null, 0, batch.rowCount());
        cutoff.clear();
        cutoff.append(batch, null, batch.rowCount() - 1, 1);
        prefixes = order.prefixes(cutoff.batch(), prefixes);
        cutoffPrefix = prefixes[0];
    }

    @Override
    public void close() {
        chunk.close();
        spare.close();
    }
}
