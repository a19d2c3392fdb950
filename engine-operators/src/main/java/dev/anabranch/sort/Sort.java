package dev.anabranch.sort;

import dev.anabranch.operator.Input;
import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.Step;
import dev.anabranch.vector.Batch;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One lane that sorts its own rows, as the only lane of a sort by ranges. */
final class Sort implements Operator {
    private final Input input;
    private final SortedRanges ranges;
    private final Intake intake;
    private final @Nullable BestRows best;
    private final RangeReader reader;
    private long rowsNeeded;
    private boolean isReading;

    Sort(OperatorContext context, LaneContext lane, SortDefinition definition) {
        input = lane.input(0);
        rowsNeeded = definition.rowsNeeded();
        SortSpace space =
                new SortSpace(context, context.outputSchema(), definition.keys(), rowsNeeded, lane.laneCount());
        ranges = new SortedRanges(space);
        reader = ranges.openReader(lane);
        intake = new Intake(ranges, space);
        best = definition.isTopN() ? new BestRows(space, intake, definition.keys(), (int) rowsNeeded) : null;
    }

    @Override
    public Step step() {
        if (rowsNeeded == 0) {
            return Step.DONE;
        }
        return isReading ? read() : takeIn();
    }

    private Step takeIn() {
        Batch batch = input.poll();
        if (batch != null && best != null) {
            best.offer(batch);
        } else if (batch != null) {
            intake.offer(new OfferedRows(batch));
        }
        Step step = work();
        if (step == null && input.isFinished() && best != null) {
            best.passOn();
            step = work();
        }
        if (step != null) {
            return step;
        } else if (!input.isFinished()) {
            return input.need();
        }
        intake.finish();
        isReading = true;
        return Step.YIELD;
    }

    private @Nullable Step work() {
        return best != null ? best.work() : intake.work();
    }

    private Step read() {
        Batch batch = reader.read(rowsNeeded);
        if (batch == null) {
            return Objects.requireNonNullElse(reader.advance(), Step.YIELD);
        }
        rowsNeeded -= batch.rowCount();
        return Step.emit(batch);
    }

    @Override
    public long spillableBytes() {
        return ranges.spillableBytes();
    }

    @Override
    public void spill() {
        ranges.spill();
    }

    @Override
    public void close() {
        if (best != null) {
            best.close();
        }
        intake.close();
        reader.close();
        ranges.close();
    }
}
