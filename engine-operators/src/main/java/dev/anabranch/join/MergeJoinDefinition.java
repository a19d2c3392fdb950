package dev.anabranch.join;

import dev.anabranch.key.RowOrder;
import dev.anabranch.operator.Layout;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import java.util.List;
import java.util.Set;

/** A join of two inputs that are sorted by their keys, ascending with NULLs last. The output is in that order too. */
public record MergeJoinDefinition(JoinColumns columns) implements OperatorDefinition {
    @Override
    public String name() {
        return "merge join";
    }

    @Override
    public String details() {
        return columns.toString();
    }

    @Override
    public Schema outputSchema(List<Schema> inputs) {
        return columns.output(inputs);
    }

    @Override
    public Need need(int input) {
        Need need = Need.together(columns.keys(input))
                .sortedBy(columns.keys(input).stream().map(SortKey::asc).toList());
        return input == 0 ? need : need.orReplicated();
    }

    @Override
    public Layout gives(List<Layout> inputs) {
        return columns.carry(inputs.get(0).sortedBy(need(0).order()));
    }

    @Override
    public OperatorDefinition prunedTo(Set<String> wanted) {
        return new MergeJoinDefinition(columns.keeping(wanted));
    }

    @Override
    public Set<String> columnsRead(int input, Schema available, Set<String> wanted) {
        return columns.read(input, wanted);
    }

    @Override
    public OperatorFactory start(OperatorContext context) {
        return lane -> new MergeJoin(
                context,
                columns,
                new SortedInput(lane.input(0), new RowOrder(context.inputSchema(0), need(0).order())),
                new SortedInput(lane.input(1), new RowOrder(context.inputSchema(1), need(1).order())));
    }
}
