package dev.anabranch.join;

import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.Step;

/** One lane of a partitioned join: it fills a table from its right input, and then probes it with its left. */
final class PartitionedJoin implements Operator {
    private final BuildSide side;
    private final LaneContext lane;
    private Operator phase;
    private boolean isBuilt;

    PartitionedJoin(OperatorContext context, JoinSpec spec, LaneContext lane) {
        this.lane = lane;
        side = new BuildSide(context, spec, Reliance.NONE, true);
        phase = side.newSink(lane.input(1), lane.laneCount());
    }

    @Override
    public Step step() {
        Step step = phase.step();
        if (isBuilt || step != Step.Status.DONE) {
            return step;
        }
        phase.close();
        isBuilt = true;
        phase = side.open(lane);
        return Step.YIELD;
    }

    @Override
    public long spillableBytes() {
        return phase.spillableBytes() + side.spillableBytes();
    }

    @Override
    public void spill() {
        if (phase.spillableBytes() > 0) {
            phase.spill();
        } else {
            side.spill();
        }
    }

    @Override
    public void close() {
        try (side) {
            phase.close();
        }
    }
}
