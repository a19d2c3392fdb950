package dev.anabranch.aggregate;

import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.lit;
import static dev.anabranch.expression.Expressions.nullOf;

import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Expressions;
import dev.anabranch.expression.NamedExpression;
import dev.anabranch.function.Aggregate;
import dev.anabranch.function.Aggregates;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.stream.ProjectDefinition;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Rewrites grouping sets and DISTINCT into plain aggregates, which run in parallel and spill.
 *
 * <pre>
 * project    the keys and arguments, each computed once, under names of our own
 * aggregate  for grouping sets, where the aggregates can be put together from parts: by all the keys
 * expand     for grouping sets: a copy of each row per set, with the set's number, and NULL for the keys it lacks
 * expand     for DISTINCT: a copy per distinct argument and one for all others, with NULL for the remaining arguments
 * aggregate  for DISTINCT: by the keys and the distinct arguments; where those are all NULL it has the other results
 * aggregate  by the keys
 * project    the host's names
 * </pre>
 */
public final class AggregateSteps {
    private static final String SET = "set";
    private static final String ID = "grouping id";

    private final List<OperatorDefinition> steps = new ArrayList<>();
    private final List<String> keys = new ArrayList<>();
    private final List<List<Object>> standingGroups = new ArrayList<>();
    private final List<NamedExpression> outputs = new ArrayList<>();
    private Schema schema;

    private AggregateSteps(Schema input) {
        schema = input;
    }

    /** The operators to apply to the input, in turn. */
    public static List<OperatorDefinition> of(Schema input, GroupingSets grouping, List<Aggregate> aggregates) {
        AggregateDefinition plain = new AggregateDefinition(grouping.keys(), aggregates);
        if (grouping.isPlain() && aggregates.stream().noneMatch(Aggregate::isDistinct)) {
            return List.of(plain);
        }
        // A wrong name or type is reported in the host's own words.
        plain.outputSchema(List.of(input));
        return new AggregateSteps(input).rewrite(grouping, aggregates);
    }

    private void add(OperatorDefinition step) {
        schema = step.outputSchema(List.of(schema));
        steps.add(step);
    }

    private List<OperatorDefinition> rewrite(GroupingSets grouping, List<Aggregate> written) {
        List<Aggregate> aggregates = projectInputs(grouping.keys(), written);
        List<Expression> results = (grouping.hasFinestAndOthers()
                        ? TwoSteps.of(aggregates, schema)
                        : Optional.<TwoSteps>empty())
                .map(split -> inTwoSteps(grouping, split))
                .orElseGet(() -> fromCopies(grouping, aggregates));
        for (int i = 0; i < written.size(); i++) {
            outputs.add(results.get(i).as(written.get(i).name()));
        }
        add(new ProjectDefinition(outputs));
        return steps;
    }

    /** Copies the finest groups for each set, which are never more than the rows. Returns the results. */
    private List<Expression> inTwoSteps(GroupingSets grouping, TwoSteps split) {
        add(new AggregateDefinition(List.copyOf(keys), split.first()));
        expandSets(grouping);
        add(new AggregateDefinition(List.copyOf(keys), split.second(), standingGroups));
        return split.results();
    }

    /** Copies the rows themselves. Returns the results. */
    private List<Expression> fromCopies(GroupingSets grouping, List<Aggregate> aggregates) {
        if (!grouping.isPlain()) {
            expandSets(grouping);
        }
        List<Aggregate> last =
                aggregates.stream().anyMatch(Aggregate::isDistinct) ? removeDuplicates(aggregates) : aggregates;
        add(new AggregateDefinition(List.copyOf(keys), last, standingGroups));
        List<Expression> results = new ArrayList<>();
        for (int i = 0; i < last.size(); i++) {
            Expression result = col(last.get(i).name());
            // A count that was made by the first of two aggregates is missing from a group without rows.
            boolean isPassedOn = aggregates.get(i).kind() == Aggregate.Kind.COUNT
                    && last.get(i).kind() != Aggregate.Kind.COUNT;
            results.add(isPassedOn ? Expressions.coalesce(result, 0L) : result);
        }
        return results;
    }

    /** Returns the aggregates over the projected columns. No column is the argument of both a DISTINCT and another. */
    private List<Aggregate> projectInputs(List<String> writtenKeys, List<Aggregate> written) {
        List<NamedExpression> columns = new ArrayList<>();
        for (String key : writtenKeys) {
            keys.add(keyName(key));
            columns.add(col(key).as(keyName(key)));
            outputs.add(col(keyName(key)).as(key));
        }
        boolean anyDistinct = written.stream().anyMatch(Aggregate::isDistinct);
        Map<List<Object>, Expression> arguments = new HashMap<>();
        List<Aggregate> aggregates = new ArrayList<>();
        for (Aggregate each : written) {
            // Among copies of rows, those to count need a mark.
            Expression argument = each.argument() == null && anyDistinct ? lit(true) : each.argument();
            Expression column = argument == null
                    ? null
                    : arguments.computeIfAbsent(List.of(argument, each.isDistinct()), _ -> {
                        String name = "value " + (columns.size() - keys.size() + 1);
                        columns.add(argument.as(name));
                        return col(name);
                    });
            aggregates.add(new Aggregate(
                    each.kind(), column, "result " + (aggregates.size() + 1), each.isDistinct(), each.function()));
        }
        add(new ProjectDefinition(columns));
        return aggregates;
    }

    private static String keyName(String key) {
        return "key " + key;
    }

    private void expandSets(GroupingSets grouping) {
        String idColumn = grouping.idColumn();
        List<ProjectDefinition> variants = new ArrayList<>();
        for (List<String> set : grouping.sets()) {
            Set<String> leftOut = new HashSet<>(keys);
            set.forEach(key -> leftOut.remove(keyName(key)));
            List<NamedExpression> columns = withNulls(leftOut);
            List<Object> group = new ArrayList<>(Collections.nCopies(keys.size(), null));
            columns.add(lit(variants.size()).as(SET));
            group.add(variants.size());
            if (idColumn != null) {
                columns.add(lit(grouping.idOf(set)).as(ID));
                group.add(grouping.idOf(set));
            }
            variants.add(new ProjectDefinition(columns));
            if (set.isEmpty()) {
                standingGroups.add(group);
            }
        }
        add(new ExpandDefinition(variants));
        keys.add(SET);
        if (idColumn != null) {
            keys.add(ID);
            outputs.add(col(ID).as(idColumn));
        }
    }

    /** Returns the aggregates that finish the work. */
    private List<Aggregate> removeDuplicates(List<Aggregate> aggregates) {
        List<Aggregate> others =
                aggregates.stream().filter(each -> !each.isDistinct()).toList();
        List<String> distinct =
                argumentsOf(aggregates.stream().filter(Aggregate::isDistinct).toList());
        List<List<String>> copies = new ArrayList<>();
        distinct.forEach(column -> copies.add(List.of(column)));
        if (!others.isEmpty()) {
            copies.add(argumentsOf(others));
        }
        if (copies.size() > 1) {
            List<ProjectDefinition> variants = new ArrayList<>();
            for (List<String> kept : copies) {
                Set<String> leftOut = new HashSet<>(argumentsOf(aggregates));
                kept.forEach(leftOut::remove);
                variants.add(new ProjectDefinition(withNulls(leftOut)));
            }
            add(new ExpandDefinition(variants));
        }
        add(new AggregateDefinition(
                Stream.concat(keys.stream(), distinct.stream()).toList(), others));
        return aggregates.stream().map(AggregateSteps::afterDuplicates).toList();
    }

    /** All rows of a group but one have NULL for a result that is passed on, or 0 if it is a count. */
    private static Aggregate afterDuplicates(Aggregate aggregate) {
        return aggregate.isDistinct()
                ? new Aggregate(aggregate.kind(), aggregate.argument(), aggregate.name(), false, aggregate.function())
                : Aggregates.max(aggregate.name()).as(aggregate.name());
    }

    private static List<String> argumentsOf(List<Aggregate> aggregates) {
        return aggregates.stream()
                .flatMap(each -> Objects.requireNonNull(each.argument()).columns().stream())
                .distinct()
                .toList();
    }

    /** All the columns so far, with NULL in place of some. */
    private List<NamedExpression> withNulls(Set<String> leftOut) {
        List<NamedExpression> columns = new ArrayList<>();
        for (Column column : schema.columns()) {
            columns.add(leftOut.contains(column.name()) ? nullOf(column.type()).as(column.name()) : col(column.name()));
        }
        return columns;
    }
}
