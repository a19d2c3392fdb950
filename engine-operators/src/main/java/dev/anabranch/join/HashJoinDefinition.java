package dev.anabranch.join;

import dev.anabranch.operator.Need;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import java.util.Set;

/**
 * A join that builds one table from its right input, in parallel, which all lanes of the left then probe. No exchange
 * is involved, so a hot key cannot pile up on a lane.
 */
public record HashJoinDefinition(JoinSpec spec, Reliance reliance) implements JoinDefinition {
    public HashJoinDefinition(JoinSpec spec) {
        this(spec, Reliance.NONE);
    }

    @Override
    public JoinDefinition reliedOn(Reliance more) {
        return more.compareTo(reliance) > 0 ? new HashJoinDefinition(spec, more) : this;
    }

    @Override
    public String name() {
        return spec.kind().describe("hash join");
    }

    @Override
    public Need need(int input) {
        return input == 0 ? Need.anyLane() : Need.anyLane().whole();
    }

    @Override
    public OperatorDefinition prunedTo(Set<String> wanted) {
        return new HashJoinDefinition(spec.keeping(wanted), reliance);
    }

    @Override
    public OperatorFactory start(OperatorContext context) {
        return new BuildSide(context, spec, reliance, false);
    }
}
