package dev.anabranch.join;

import dev.anabranch.error.QueryException;
import dev.anabranch.key.RowOrder;
import dev.anabranch.operator.Layout;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.stream.BatchCutter;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import java.util.List;
import java.util.Set;

/** A join of two inputs that are sorted by their keys, ascending with NULLs last. */
public record MergeJoinDefinition(JoinSpec spec) implements JoinDefinition {
    public MergeJoinDefinition {
        if (spec.keys().isEmpty()) {
            throw QueryException.invalidPlan("a merge join needs at least one pair of keys");
        } else if (spec.kind().isNullAware()) {
            throw QueryException.invalidPlan("a " + spec.kind().describe("join")
                    + " cannot be done by merge, which meets NULL keys last; leave out byMerge()");
        }
    }

    @Override
    public String name() {
        return spec.kind().describe("merge join");
    }

    @Override
    public Need need(int input) {
        Need need = Need.together(spec.keys(input))
                .sortedBy(spec.keys(input).stream().map(SortKey::asc).toList());
        return input == 0 || spec.kind().tracksRight() ? need : need.orReplicated();
    }

    @Override
    public Layout gives(List<Layout> inputs) {
        return spec.carry(inputs.get(0).sortedBy(need(0).order()));
    }

    @Override
    public OperatorDefinition prunedTo(Set<String> wanted) {
        return new MergeJoinDefinition(spec.keeping(wanted));
    }

    @Override
    public OperatorFactory start(OperatorContext context) {
        Schema right = context.inputSchema(1);
        return lane -> new Join(
                context,
                spec,
                lane.input(0),
                context.inputSchema(0),
                right,
                context.outputSchema(),
                (pairs, marks) -> new MergeJoin(
                        context,
                        spec,
                        new SortedInput(lane.input(0), new RowOrder(context.inputSchema(0), need(0).order())),
                        new SortedInput(BatchCutter.cutting(lane.input(1)), new RowOrder(right, need(1).order())),
                        pairs,
                        marks));
    }
}
