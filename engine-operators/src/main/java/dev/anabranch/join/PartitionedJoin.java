package dev.anabranch.join;

import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.Step;
/** One lane of a partitioned join: it fills a table from its right input, and then probes it with its left. */
final class PartitionedJoin implements Operator {
    private final JoinTable table;
    private final LaneContext lane;
    private Operator phase;
    private boolean isBuilt;

    PartitionedJoin(JoinTable table, LaneContext lane, OperatorContext context) {
        this.table = table;
        this.lane = lane;
        phase = new TableBuild(table, lane.input(1), context.memory());
    }

    @Override
    public Step step() {
        Step step = phase.step();
        if (isBuilt || step != Step.Status.DONE) {
            return step;
        }
        phase.close();
        isBuilt = true;
        phase = table.open(lane);
        return Step.YIELD;
    }

    @Override
    public void close() {
        try (table) {
            phase.close();
        }
    }
}
