package dev.anabranch.sort;

import dev.anabranch.key.SortedMerge;
import dev.anabranch.operator.Input;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.Step;
import dev.anabranch.store.RowLayout;
import dev.anabranch.store.RowQueue;
import dev.anabranch.store.RowReader;
import dev.anabranch.store.RowStore;
import dev.anabranch.type.SortKey;
import dev.anabranch.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One lane of a sort: it sorts its rows a chunk at a time into runs, and merges those. */
final class Sort implements Operator, SortedMerge.Inputs {
    private static final int CHUNK_ROWS = 32_768;
    private static final int CHUNK_BYTES = 2 << 20;
    private static final int FEWEST_ROWS_READ = 128;

    private final OperatorContext context;
    private final Input input;
    private final RowLayout layout;
    private final List<SortKey> keys;
    private final Chunk chunk;
    private final List<RowQueue> runs = new ArrayList<>();
    private final List<RowReader> readers = new ArrayList<>();
    private @Nullable SortedMerge merge;

    Sort(OperatorContext context, Input input, RowLayout layout, List<SortKey> keys) {
        this.context = context;
        this.input = input;
        this.layout = layout;
        this.keys = keys;
        chunk = new Chunk(context, layout, keys);
    }

    @Override
    public Step step() {
        if (merge != null) {
            Batch batch = merge.next();
            return batch == null ? Step.DONE : Step.emit(batch);
        } else if (chunk.isSorted()) {
            return readChunk();
        }
        RowStore rows = chunk.store();
        Batch batch = input.poll();
        if (batch != null) {
            rows.append(batch, null, 0, batch.rowCount());
        }
        if (!input.isFinished() && rows.rowCount() < CHUNK_ROWS && rows.bytes() < CHUNK_BYTES) {
            return input.need();
        } else if (rows.rowCount() == 0) {
            startMerge();
            return Step.YIELD;
        }
        chunk.sort(Integer.MAX_VALUE);
        // An only chunk needs no run.
        if (!input.isFinished() || !runs.isEmpty()) {
            runs.add(new RowQueue(layout, context.memory()));
        }
        return Step.YIELD;
    }

    private Step readChunk() {
        Batch batch = chunk.read();
        if (batch != null && runs.isEmpty()) {
            return Step.emit(batch);
        } else if (batch != null) {
            runs.get(runs.size() - 1).add(batch, null, 0, batch.rowCount());
        }
        return Step.YIELD;
    }

    private void startMerge() {
        for (int i = 0; i < runs.size(); i++) {
            readers.add(new RowReader(layout, Math.max(FEWEST_ROWS_READ, context.batchRows() / runs.size())));
        }
        merge = new SortedMerge(layout.schema(), keys, runs.size(), this, context.batchRows());
    }

    @Override
    public @Nullable Batch poll(int run) {
        return runs.get(run).poll(readers.get(run));
    }

    @Override
    public boolean isFinished(int run) {
        return true;
    }

    @Override
    public void close() {
        chunk.close();
        runs.forEach(RowQueue::dropMemory);
    }
}
