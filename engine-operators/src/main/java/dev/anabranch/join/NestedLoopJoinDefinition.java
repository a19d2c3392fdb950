package dev.anabranch.join;

import dev.anabranch.operator.Layout;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import java.util.List;
import java.util.Set;

/** A join without keys. It stores its right input, and each lane pairs its left rows with all of that. */
public record NestedLoopJoinDefinition(JoinSpec spec, Reliance reliance) implements JoinDefinition {
    public NestedLoopJoinDefinition(JoinSpec spec) {
        this(spec, Reliance.NONE);
    }

    @Override
    public JoinDefinition reliedOn(Reliance more) {
        return more.compareTo(reliance) > 0 ? new NestedLoopJoinDefinition(spec, more) : this;
    }

    @Override
    public String name() {
        return spec.kind().describe("nested-loop join");
    }

    @Override
    public Need need(int input) {
        return input == 0 ? Need.anyLane() : Need.anyLane().whole();
    }

    /** Pairs come right row by right row. The planner may also swap the inputs, so only a scalar keeps an order. */
    @Override
    public Layout gives(List<Layout> inputs) {
        Layout carried = spec.carry(inputs.get(0));
        return spec.isUncorrelatedScalar() ? carried : carried.sortedBy(List.of());
    }

    @Override
    public OperatorDefinition prunedTo(Set<String> wanted) {
        return new NestedLoopJoinDefinition(spec.keeping(wanted), reliance);
    }

    @Override
    public OperatorFactory start(OperatorContext context) {
        return new BuildSide(context, spec, reliance, false);
    }
}
