package dev.anabranch.join;

import dev.anabranch.operator.Layout;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.type.Schema;
import java.util.List;
import java.util.Set;

/** A join by any method. Its first input is the left. */
public sealed interface JoinDefinition extends OperatorDefinition
        permits HashJoinDefinition,
                PartitionedJoinDefinition,
                MergeJoinDefinition,
                NestedLoopJoinDefinition,
                LookupJoinDefinition {
    JoinSpec spec();

    /** This join in a plan that relies on at least this much of the layout that it {@linkplain #gives gives}. */
    default JoinDefinition reliedOn(Reliance reliance) {
        return this;
    }

    @Override
    default String details() {
        return spec().toString();
    }

    @Override
    default Schema outputSchema(List<Schema> inputs) {
        return spec().output(inputs.get(0), inputs.get(1));
    }

    @Override
    default Layout gives(List<Layout> inputs) {
        return spec().carry(inputs.get(0));
    }

    @Override
    default Set<String> columnsRead(int input, Schema available, Set<String> wanted) {
        return spec().read(input, available);
    }
}
