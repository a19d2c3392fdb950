package dev.anabranch.planner;

import dev.anabranch.aggregate.AggregateDefinition;
import dev.anabranch.expression.ColumnRef;
import dev.anabranch.expression.Expression;
import dev.anabranch.expression.NamedExpression;
import dev.anabranch.join.JoinDefinition;
import dev.anabranch.join.JoinKind;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.sort.SortDefinition;
import dev.anabranch.stream.FilterDefinition;
import dev.anabranch.stream.LimitDefinition;
import dev.anabranch.stream.ProjectDefinition;
import dev.anabranch.term.Binder;
import dev.anabranch.type.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Moves the parts of a filter one level down, below the operators for which that gives the same rows. */
final class FilterMoves {
    private FilterMoves() {}

    /** A part that can fail stays where it is, so that it sees no row that it would not have seen. */
    static PlanNode sink(FilterDefinition filter, PlanNode below) {
        List<PlanNode> inputs = new ArrayList<>(below.inputs());
        List<Expression> staying = filter.condition().conjuncts();
        for (int i = 0; i < inputs.size(); i++) {
            Map<String, String> sources = sources(below, i);
            List<Expression> moving = new ArrayList<>();
            List<Expression> rest = new ArrayList<>();
            for (Expression part : staying) {
                Set<String> columns = part.columns();
                boolean moves = !columns.isEmpty()
                        && sources.keySet().containsAll(columns)
                        && !Binder.bind(part, below.schema()).canFail();
                (moves ? moving : rest).add(moves ? renamed(part, sources) : part);
            }
            inputs.set(i, filtered(inputs.get(i), moving));
            staying = rest;
        }
        return filtered(below.withInputs(inputs), staying);
    }

    static PlanNode filtered(PlanNode input, List<Expression> parts) {
        return parts.stream()
                .reduce(Expression::and)
                .<PlanNode>map(all ->
                        new PlanNode.Apply(new FilterDefinition(all, null), List.of(input), input.schema(), false))
                .orElse(input);
    }

    /** The output columns that may as well be filtered in this input, and their names there. */
    private static Map<String, String> sources(PlanNode node, int input) {
        Schema schema = node.inputs().get(input).schema();
        OperatorDefinition definition = node instanceof PlanNode.Apply apply ? apply.definition() : null;
        Map<String, String> sources = new HashMap<>();
        if (definition instanceof ProjectDefinition project) {
            for (NamedExpression output : project.outputs()) {
                if (output.expression() instanceof ColumnRef column) {
                    sources.put(output.name(), column.name());
                }
            }
        } else if (definition instanceof AggregateDefinition aggregate
                && aggregate.standingGroups().isEmpty()) {
            // A condition could tell the two zeros apart, which share a group.
            aggregate.keys().stream()
                    .filter(key -> !schema.column(key).type().isDouble())
                    .forEach(key -> sources.put(key, key));
        } else if (definition instanceof JoinDefinition join) {
            JoinKind kind = join.spec().kind();
            if (input == 0
                    ? kind.givesLeftColumns() && !kind.padsLeft()
                    : kind.givesRightColumns() && !kind.padsRight()) {
                schema.names().forEach(name -> sources.put(name, name));
            }
            if (input == 1 && kind.givesLeftColumns()) {
                node.inputs().get(0).schema().names().forEach(sources::remove);
            }
        } else if (definition == null
                || definition instanceof OrderDefinition
                || (definition instanceof SortDefinition sort && sort.rowsNeeded() == LimitDefinition.ALL)) {
            schema.names().forEach(name -> sources.put(name, name));
        }
        return sources;
    }

    private static Expression renamed(Expression expression, Map<String, String> names) {
        if (expression.columns().stream().allMatch(name -> name.equals(names.get(name)))) {
            return expression;
        } else if (expression instanceof ColumnRef column) {
            return new ColumnRef(Objects.requireNonNull(names.get(column.name())));
        }
        return expression.withOperands(expression.operands().stream()
                .map(operand -> renamed(operand, names))
                .toList());
    }
}
