package dev.anabranch.stream;

import dev.anabranch.expression.Expression;
import dev.anabranch.loop.RowFilter;
import dev.anabranch.operator.Layout;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.term.Binder;
import dev.anabranch.term.Term;
import dev.anabranch.type.Schema;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the rows for which a condition is true.
 *
 * @param kept the columns to give; null for all
 */
public record FilterDefinition(
        Expression condition, @Nullable Set<String> kept) implements OperatorDefinition {
    @Override
    public String name() {
        return "filter";
    }

    @Override
    public String details() {
        return condition.toString();
    }

    @Override
    public Schema outputSchema(List<Schema> inputs) {
        Binder.bindCondition(condition, inputs.get(0));
        return kept == null ? inputs.get(0) : inputs.get(0).retain(kept);
    }

    @Override
    public Need need(int input) {
        return Need.anyLane();
    }

    @Override
    public Layout gives(List<Layout> inputs) {
        return inputs.get(0);
    }

    @Override
    public OperatorDefinition prunedTo(Set<String> wanted) {
        return new FilterDefinition(condition, wanted);
    }

    @Override
    public Set<String> columnsRead(int input, Schema available, Set<String> wanted) {
        Set<String> read = new HashSet<>(wanted);
        read.addAll(condition.columns());
        return read;
    }

    @Override
    public OperatorFactory start(OperatorContext context) {
        Term term = Binder.bindCondition(condition, context.inputSchema(0));
        int[] columns = context.inputSchema(0).indexesOf(context.outputSchema().names());
        return lane -> {
            RowFilter filter = new RowFilter(term, context.fuseAfterRows());
            return Operator.mapping(
                    lane.input(0),
                    batch -> filter.apply(batch).project(columns),
                    (sieve, column) -> filter.add(columns[column], sieve));
        };
    }
}
