package dev.anabranch.planner;

import dev.anabranch.exchange.Exchange;
import dev.anabranch.operator.Distribution;
import dev.anabranch.operator.Layout;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.scan.ScanDefinition;
import dev.anabranch.sort.SortDefinition;
import dev.anabranch.type.SortKey;
import java.util.ArrayList;
import java.util.List;

/**
 * A planned sub-tree and where its rows are.
 *
 * @param fixedLanes the lane count that an exchange of the host's has set for it, or {@link Exchange#ANY_LANES}
 */
record Placed(PlanNode node, Layout layout, int fixedLanes) {
    Distribution distribution() {
        return layout.distribution();
    }

    /** This under an exchange, which refuses it if the answer would be wrong. */
    Placed through(Exchange exchange, boolean spreads) {
        Layout after = exchange.gives(layout);
        PlanNode input = exchange.mergeKeys().isEmpty() ? node : checkingOrder(node);
        return new Placed(new PlanNode.Move(exchange, input, spreads), after, exchange.lanes());
    }

    /** This under an operator that works in each lane on whatever it finds there. */
    Placed under(OperatorDefinition definition) {
        return new Placed(PlanNode.Apply.of(definition, List.of(node)), definition.gives(List.of(layout)), fixedLanes);
    }

    /** This with each lane in an order, of which only so many rows will be read. */
    Placed sortedBy(List<SortKey> keys, long rowsNeeded) {
        if (keys.isEmpty()) {
            return this;
        }
        return layout.isSortedBy(keys)
                ? new Placed(checkingOrder(node), layout, fixedLanes)
                : under(new SortDefinition(keys, rowsNeeded));
    }

    /** Has the scans check the order that a plan is about to rely on. */
    private static PlanNode checkingOrder(PlanNode node) {
        if (node instanceof PlanNode.Move move) {
            // Below a merge they do so already.
            return move.exchange().mergeKeys().isEmpty() ? move.withInputs(List.of(checkingOrder(move.input()))) : move;
        }
        PlanNode.Apply apply = (PlanNode.Apply) node;
        if (apply.definition() instanceof ScanDefinition scan) {
            return new PlanNode.Apply(scan.checkingOrder(), List.of(), apply.schema(), false);
        } else if (apply.definition() instanceof SortDefinition) {
            return apply;
        }
        List<PlanNode> inputs = new ArrayList<>();
        for (int i = 0; i < apply.inputs().size(); i++) {
            inputs.add(
                    apply.isBlocking(i)
                            ? apply.inputs().get(i)
                            : checkingOrder(apply.inputs().get(i)));
        }
        return apply.withInputs(inputs);
    }
}
