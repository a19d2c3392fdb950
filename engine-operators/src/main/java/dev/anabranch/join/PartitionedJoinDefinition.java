package dev.anabranch.join;

import dev.anabranch.error.QueryException;
import dev.anabranch.operator.Layout;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import java.util.List;
import java.util.Set;

/** A hash join in which each lane has a table of its own, and exchanges bring it the rows of its keys. */
public record PartitionedJoinDefinition(JoinSpec spec) implements JoinDefinition {
    public PartitionedJoinDefinition {
        if (spec.keys().isEmpty()) {
            throw QueryException.invalidPlan("a partitioned join needs at least one pair of keys");
        } else if (spec.kind().isNullAware()) {
            throw QueryException.invalidPlan("a " + spec.kind().describe("join")
                    + " cannot be partitioned, since every lane must see the NULL keys; leave out partitioned()");
        }
    }

    @Override
    public String name() {
        return spec.kind().describe("partitioned hash join");
    }

    @Override
    public Need need(int input) {
        Need need = Need.together(spec.keys(input));
        return input == 0 || spec.kind().tracksRight() ? need : need.orReplicated();
    }

    /** Rows stay in their lanes, but a table that spills gives them in another order. */
    @Override
    public Layout gives(List<Layout> inputs) {
        return spec.carry(inputs.get(0)).sortedBy(List.of());
    }

    @Override
    public OperatorDefinition prunedTo(Set<String> wanted) {
        return new PartitionedJoinDefinition(spec.keeping(wanted));
    }

    @Override
    public OperatorFactory start(OperatorContext context) {
        return lane -> new PartitionedJoin(context, spec, lane);
    }
}
