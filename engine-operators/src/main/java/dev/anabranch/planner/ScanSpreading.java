package dev.anabranch.planner;

import dev.anabranch.aggregate.AggregateDefinition;
import dev.anabranch.exchange.Arrival;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.scan.ScanDefinition;
import dev.anabranch.sort.SortDefinition;
import dev.anabranch.stream.FilterDefinition;
import dev.anabranch.stream.LimitDefinition;
import dev.anabranch.stream.ProjectDefinition;
import dev.anabranch.stream.RowNumberDefinition;
import dev.anabranch.stream.SpreadScanDefinition;
import java.util.ArrayList;
import java.util.List;

/** Marks the scans of a finished plan that have enough work above them, in their own lanes, to pay for copying rows. */
final class ScanSpreading {
    private static final int CHEAP = 1;
    private static final int WORTHWHILE = 2;

    private ScanSpreading() {}

    static PlanNode mark(PlanNode root) {
        return mark(root, 0, false);
    }

    private static PlanNode mark(PlanNode node, int workAbove, boolean endsInSink) {
        if (node instanceof PlanNode.Move move) {
            // Such an exchange builds its order from which lane a row is in.
            int work = move.exchange().arrival() == Arrival.LANE_BY_LANE ? Integer.MIN_VALUE : 0;
            return move.withInputs(List.of(mark(move.input(), work, false)));
        }
        PlanNode.Apply apply = (PlanNode.Apply) node;
        if (apply.definition() instanceof ScanDefinition scan && workAbove >= WORTHWHILE) {
            return new PlanNode.Apply(
                    new SpreadScanDefinition(scan, endsInSink), List.of(), apply.schema(), apply.isSerial());
        }
        List<PlanNode> inputs = new ArrayList<>();
        for (int i = 0; i < apply.inputs().size(); i++) {
            boolean isSink = apply.isBlocking(i);
            int work = isSink ? sinkWork(apply.definition()) : workAbove + streamingWork(apply.definition());
            inputs.add(mark(apply.inputs().get(i), work, isSink || endsInSink));
        }
        return apply.withInputs(inputs);
    }

    /** Most sinks only store rows, and share out the real work afterwards. */
    private static int sinkWork(OperatorDefinition definition) {
        if (definition instanceof AggregateDefinition aggregate) {
            return aggregate.keys().isEmpty() ? CHEAP : WORTHWHILE;
        }
        return definition.isCostlyPerRow() ? WORTHWHILE : 0;
    }

    private static int streamingWork(OperatorDefinition definition) {
        if (definition instanceof ProjectDefinition project) {
            return project.onlyPicksColumns() ? 0 : CHEAP;
        } else if (definition instanceof LimitDefinition || definition instanceof RowNumberDefinition) {
            return 0;
        }
        boolean turnsRowsAway =
                definition instanceof FilterDefinition || (definition instanceof SortDefinition sort && sort.isTopN());
        return turnsRowsAway ? CHEAP : WORTHWHILE;
    }
}
