package dev.anabranch.stream;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.operator.Input;
import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.Step;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One of several lanes that number rows in source order. It holds a split's rows back until the earlier splits have
 * been counted, and from then on passes them straight through. It holds a bounded amount, and waits beyond that.
 */
final class SplitNumbering implements Operator {
    private static final long MAX_HELD_BYTES = 16 << 20;
    private static final int SHARE_OF_MEMORY = 8;

    private final OperatorContext context;
    private final LaneContext lane;
    private final Input input;
    private final SplitCounts counts;
    private final long mostBytes;
    private final Numbering numbering = new Numbering();

    /** Reused from split to split. Those from {@code emitted} to {@code filled} hold rows. */
    private final List<BatchBuffer> buffers = new ArrayList<>();

    private int filled;
    private int emitted;
    private long heldBytes;
    private long reservedBytes;
    private SplitCounts.@Nullable Entry split;
    private Step.@Nullable SplitBoundary boundary;
    private long rowCount;
    private boolean isCounted;
    private boolean isNumbering;

    SplitNumbering(OperatorContext context, LaneContext lane, SplitCounts counts) {
        this.context = context;
        this.lane = lane;
        this.counts = counts;
        input = BatchCutter.cutting(lane.input(0));
        mostBytes = Math.min(MAX_HELD_BYTES, context.memory().share() / SHARE_OF_MEMORY / lane.laneCount());
    }

    @Override
    public boolean holdsSplitsBack() {
        return true;
    }

    @Override
    public boolean cross(Step.SplitBoundary crossed) {
        boundary = crossed;
        if (crossed.isEnd()) {
            endSplit();
        } else {
            split = counts.enter(crossed.split(), lane.handle());
            rowCount = 0;
            isCounted = false;
            isNumbering = false;
        }
        return true;
    }

    private void endSplit() {
        if (split != null && !isCounted) {
            isCounted = true;
            counts.count(split, rowCount);
        }
    }

    @Override
    public Step step() {
        if (input.isFinished()) {
            endSplit();
        }
        if (split != null && !isNumbering && split.isOver()) {
            if (split.rowsBefore() == SplitCounts.UNKNOWN) {
                return Step.DONE;
            }
            isNumbering = true;
            numbering.startAfter(split.rowsBefore());
        }
        if (emitted < filled && isNumbering) {
            return Step.emit(numbering.number(buffers.get(emitted++).batch()));
        } else if (emitted < filled && (isCounted || heldBytes >= mostBytes)) {
            return Step.await(Objects.requireNonNull(split));
        } else if (emitted == filled) {
            emitted = 0;
            filled = 0;
            heldBytes = 0;
        }
        Step crossed = boundary;
        boundary = null;
        return crossed != null ? crossed : read();
    }

    private Step read() {
        Batch batch = input.poll();
        if (batch == null) {
            return input.needOrDone();
        } else if (split == null || isCounted) {
            throw new QueryException(
                    ErrorCategory.BROKEN_CONTRACT,
                    "an operator that claims to keep whole splits gave rows outside any");
        }
        rowCount += batch.rowCount();
        if (isNumbering) {
            return Step.emit(numbering.number(batch));
        }
        hold(batch);
        return Step.YIELD;
    }

    private void hold(Batch batch) {
        boolean isNew = filled == buffers.size();
        if (isNew) {
            buffers.add(new BatchBuffer(context.inputSchema(0)));
        }
        BatchBuffer buffer = buffers.get(filled++);
        long before = isNew ? 0 : buffer.retainedBytes();
        buffer.clear();
        buffer.append(batch, null, 0, batch.rowCount());
        context.memory().reserve(buffer.retainedBytes() - before);
        reservedBytes += buffer.retainedBytes() - before;
        heldBytes += buffer.retainedBytes();
    }

    @Override
    public void close() {
        if (input.isFinished()) {
            endSplit();
        } else {
            counts.stopAt(split);
        }
        context.memory().release(reservedBytes);
    }
}
