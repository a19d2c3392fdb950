package dev.anabranch.planner;

import dev.anabranch.aggregate.AggregateDefinition;
import dev.anabranch.expression.ColumnRef;
import dev.anabranch.expression.Expression;
import dev.anabranch.expression.NamedExpression;
import dev.anabranch.join.JoinDefinition;
import dev.anabranch.join.JoinKind;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.set.UnionAllDefinition;
import dev.anabranch.sort.SortDefinition;
import dev.anabranch.stream.FilterDefinition;
import dev.anabranch.stream.LimitDefinition;
import dev.anabranch.stream.ProjectDefinition;
import dev.anabranch.term.Binder;
import dev.anabranch.type.Schema;
import dev.anabranch.window.WindowDefinition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Moves the parts of a filter one level down, below the operators for which that gives the same rows. */
final class FilterMoves {
    /** A condition takes in a column's computation only up to this size, so that chains of them cannot blow it up. */
    private static final int MOST_SUBSTITUTED_NODES = 64;

    private FilterMoves() {}

    /**
     * A part that can fail or is not deterministic stays where it is, so that it sees no row that it would not have
     * seen. So does one that reads a column computed in such a way.
     */
    static PlanNode sink(FilterDefinition filter, PlanNode below) {
        if (below instanceof PlanNode.Apply apply && apply.definition() instanceof UnionAllDefinition) {
            return sinkIntoEachInput(filter, below);
        }
        List<PlanNode> inputs = new ArrayList<>(below.inputs());
        List<Expression> staying = filter.condition().conjuncts();
        for (int i = 0; i < inputs.size(); i++) {
            Map<String, Expression> sources = sources(below, i);
            List<Expression> moving = new ArrayList<>();
            List<Expression> rest = new ArrayList<>();
            for (Expression part : staying) {
                Expression lower = lowered(part, sources);
                if (lower != null && !Binder.bind(lower, inputs.get(i).schema()).canFail()) {
                    moving.add(lower);
                } else {
                    rest.add(part);
                }
            }
            inputs.set(i, filtered(inputs.get(i), moving));
            staying = rest;
        }
        return filtered(below.withInputs(inputs), staying);
    }

    /** Each input gets a copy, so only small parts move. */
    private static PlanNode sinkIntoEachInput(FilterDefinition filter, PlanNode union) {
        List<Expression> moving = new ArrayList<>();
        List<Expression> staying = new ArrayList<>();
        for (Expression part : filter.condition().conjuncts()) {
            boolean moves = nodesLeft(part, Map.of(), MOST_SUBSTITUTED_NODES) >= 0
                    && !Binder.bind(part, union.schema()).canFail();
            (moves ? moving : staying).add(part);
        }
        return filtered(
                union.withInputs(union.inputs().stream()
                        .map(input -> filtered(input, moving))
                        .toList()),
                staying);
    }

    static PlanNode filtered(PlanNode input, List<Expression> parts) {
        return parts.stream()
                .reduce(Expression::and)
                .<PlanNode>map(all ->
                        new PlanNode.Apply(new FilterDefinition(all, null), List.of(input), input.schema(), false))
                .orElse(input);
    }

    /** The output columns that may as well be filtered in this input, and what they are there. */
    static Map<String, Expression> sources(PlanNode node, int input) {
        Schema schema = node.inputs().get(input).schema();
        OperatorDefinition definition = node instanceof PlanNode.Apply apply ? apply.definition() : null;
        Map<String, Expression> sources = new HashMap<>();
        if (definition instanceof ProjectDefinition project) {
            for (NamedExpression output : project.outputs()) {
                Expression value = output.expression();
                // A literal in place of its column may be given another type.
                if (!value.columns().isEmpty()) {
                    sources.put(output.name(), value);
                }
            }
        } else if (definition instanceof AggregateDefinition aggregate
                && aggregate.standingGroups().isEmpty()) {
            addKeys(aggregate.keys(), schema, sources);
        } else if (definition instanceof WindowDefinition window) {
            addKeys(window.window().partition(), schema, sources);
        } else if (definition instanceof JoinDefinition join) {
            JoinKind kind = join.spec().kind();
            if (input == 0
                    ? kind.givesLeftColumns() && !kind.padsLeft()
                    : kind.givesRightColumns() && !kind.padsRight()) {
                schema.names().forEach(name -> sources.put(name, new ColumnRef(name)));
            }
            if (input == 1 && kind.givesLeftColumns()) {
                node.inputs().get(0).schema().names().forEach(sources::remove);
            }
        } else if (definition == null
                || definition instanceof OrderDefinition
                || (definition instanceof SortDefinition sort && sort.rowsNeeded() == LimitDefinition.ALL)) {
            schema.names().forEach(name -> sources.put(name, new ColumnRef(name)));
        }
        return sources;
    }

    /** A condition on keys keeps or drops whole groups, unless it tells the two zeros apart. */
    private static void addKeys(List<String> keys, Schema schema, Map<String, Expression> sources) {
        keys.stream()
                .filter(key -> !schema.column(key).type().isDouble())
                .forEach(key -> sources.put(key, new ColumnRef(key)));
    }

    /** A condition in terms of an input's columns, if it can be had at a reasonable size. */
    private static @Nullable Expression lowered(Expression condition, Map<String, Expression> sources) {
        Set<String> columns = condition.columns();
        if (columns.isEmpty() || !sources.keySet().containsAll(columns)) {
            return null;
        }
        boolean computes = columns.stream().anyMatch(name -> !(sources.get(name) instanceof ColumnRef));
        if (computes && nodesLeft(condition, sources, MOST_SUBSTITUTED_NODES) < 0) {
            return null;
        }
        return substituted(condition, sources);
    }

    /** What is left of an allowance of nodes after an expression with its columns replaced; negative if too few. */
    private static int nodesLeft(Expression expression, Map<String, Expression> sources, int allowance) {
        if (expression instanceof ColumnRef column && sources.containsKey(column.name())) {
            return nodesLeft(sources.get(column.name()), Map.of(), allowance);
        }
        int left = allowance - 1;
        for (int i = 0; i < expression.operands().size() && left >= 0; i++) {
            left = nodesLeft(expression.operands().get(i), sources, left);
        }
        return left;
    }

    private static Expression substituted(Expression expression, Map<String, Expression> sources) {
        if (expression.columns().stream().allMatch(name -> new ColumnRef(name).equals(sources.get(name)))) {
            return expression;
        }
        return expression.replaceLeaves(
                leaf -> leaf instanceof ColumnRef column ? Objects.requireNonNull(sources.get(column.name())) : leaf);
    }
}
