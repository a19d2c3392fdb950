package dev.anabranch.planner;

import dev.anabranch.exchange.Arrival;
import dev.anabranch.join.JoinDefinition;
import dev.anabranch.join.Reliance;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.sort.SortDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Tells the joins in a planned sub-tree what the operator above it is about to rely on. */
final class Reliances {
    private Reliances() {}

    /** Relies on which lane each row is in. */
    static PlanNode onLanes(PlanNode node) {
        return node instanceof PlanNode.Apply apply ? mark(apply, Reliance.LANES, Reliances::onLanes) : node;
    }

    /** Relies on the order within each lane, or on whole splits. */
    static PlanNode onOrder(PlanNode node) {
        if (node instanceof PlanNode.Move move) {
            // An exchange that asks for no order still keeps that of a single producer.
            boolean isSerial = move.input() instanceof PlanNode.Apply below
                    ? below.isSerial()
                    : ((PlanNode.Move) move.input()).exchange().lanes() == 1;
            return isSerial && move.exchange().arrival() == Arrival.ANY
                    ? move.withInputs(List.of(onOrder(move.input())))
                    : move;
        }
        PlanNode.Apply apply = (PlanNode.Apply) node;
        return apply.definition() instanceof SortDefinition ? apply : mark(apply, Reliance.ORDER, Reliances::onOrder);
    }

    private static PlanNode mark(PlanNode.Apply apply, Reliance reliance, UnaryOperator<PlanNode> markInput) {
        List<PlanNode> inputs = new ArrayList<>();
        for (int i = 0; i < apply.inputs().size(); i++) {
            PlanNode input = apply.inputs().get(i);
            inputs.add(apply.isBlocking(i) ? input : markInput.apply(input));
        }
        OperatorDefinition definition =
                apply.definition() instanceof JoinDefinition join ? join.reliedOn(reliance) : apply.definition();
        return new PlanNode.Apply(definition, inputs, apply.schema(), apply.isSerial());
    }
}
