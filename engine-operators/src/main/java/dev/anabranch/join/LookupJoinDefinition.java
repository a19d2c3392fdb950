package dev.anabranch.join;

import dev.anabranch.operator.Need;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.source.TableIndex;
import dev.anabranch.type.Schema;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A join whose right side is a host's index. The keys are in the index's order, and have its types. */
public record LookupJoinDefinition(JoinSpec spec, TableIndex index) implements JoinDefinition {
    @Override
    public String name() {
        return spec.kind().describe("lookup join");
    }

    @Override
    public String details() {
        return "in " + index.name() + " " + spec;
    }

    @Override
    public Schema outputSchema(List<Schema> inputs) {
        return spec.output(inputs.get(0), found(inputs.get(0)));
    }

    @Override
    public Need need(int input) {
        return Need.anyLane();
    }

    @Override
    public boolean isCostlyPerRow() {
        return true;
    }

    @Override
    public OperatorDefinition prunedTo(Set<String> wanted) {
        return new LookupJoinDefinition(spec.keeping(wanted), index);
    }

    @Override
    public OperatorFactory start(OperatorContext context) {
        Schema found = found(context.inputSchema(0));
        return lane -> new Join(
                context,
                spec,
                lane.input(0),
                context.inputSchema(0),
                found,
                context.outputSchema(),
                (pairs, marks) -> new Lookups(context, lane, this, found, pairs, marks));
    }

    /** The columns that are fetched. A key that the left has under the same name is not. */
    private Schema found(Schema left) {
        Set<String> names = new HashSet<>(spec.right(index.schema()).names());
        if (spec.residual() != null) {
            names.addAll(spec.residual().columns());
        }
        spec.keys(1).stream().filter(left::contains).forEach(names::remove);
        return index.schema().retain(names);
    }
}
