package dev.anabranch.sort;

import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.Step;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.Scratch;
import java.util.concurrent.atomic.AtomicInteger;

/** One lane of a parallel sort's output. It helps to cut the ranges, then claims, sorts and emits one after another. */
final class RangeOutput implements Operator {
    private static final int NONE = -1;

    private final SortedRanges ranges;
    private final AtomicInteger claimed;
    private final RowSorter sorter;
    private final int[] columns;
    private final BatchBuffer buffer;
    private final int batchRows;
    private int range = NONE;
    private int[] sorted = Scratch.NO_INTS;
    private int next;

    RangeOutput(OperatorContext context, SortedRanges ranges, AtomicInteger claimed) {
        this.ranges = ranges;
        this.claimed = claimed;
        sorter = new RowSorter(ranges.keys(), context.memory());
        columns = context.inputSchema(0).indexesOf(context.outputSchema().names());
        buffer = new BatchBuffer(context.outputSchema());
        batchRows = context.batchRows();
    }

    @Override
    public Step step() {
        if (range == NONE) {
            return claim();
        } else if (next == ranges.rowCount(range)) {
            Step end = new Step.SplitBoundary(range, true);
            range = NONE;
            return end;
        } else if (next == 0) {
            sorted = ranges.sort(range, sorter);
        }
        Batch batch =
                ranges.store().read(columns, sorted, next, Math.min(batchRows, ranges.rowCount(range) - next), buffer);
        next += batch.rowCount();
        return Step.emit(batch);
    }

    private Step claim() {
        Step helping = ranges.cutting().help();
        if (helping != null) {
            return helping;
        }
        range = claimed.getAndIncrement();
        next = 0;
        return range < ranges.rangeCount() ? new Step.SplitBoundary(range, false) : Step.DONE;
    }

    @Override
    public void close() {
        sorter.close();
    }
}
