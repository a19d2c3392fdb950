package dev.anabranch.planner;

import dev.anabranch.expression.Expression;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.scan.ScanDefinition;
import dev.anabranch.share.ShareDefinition;
import dev.anabranch.source.TableSource;
import dev.anabranch.stream.FilterDefinition;
import dev.anabranch.stream.ProjectDefinition;
import dev.anabranch.term.Binder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Offers the conditions of a filter to the source that it stands on, and drops the columns that nothing reads. */
final class PushDown {
    /** For each shared sub-plan, the columns that its uses so far read. */
    private final Map<Integer, Set<String>> sharedColumns = new HashMap<>();

    /** A shared sub-plan cut down to the columns that are read. All trees that use it must have been pruned. */
    PlanNode pruneShared(int number, PlanNode subPlan) {
        return exactly(subPlan, sharedColumns.getOrDefault(number, Set.of()), List.of());
    }

    /** The plan cut down to what gives these columns. It may still give more. */
    PlanNode prune(PlanNode node, Set<String> wanted) {
        if (node instanceof PlanNode.Move move) {
            return new PlanNode.Move(
                    move.exchange(),
                    exactly(move.input(), wanted, move.exchange().columns()),
                    move.spreads());
        }
        PlanNode.Apply apply = offerFilters(mergeFilters((PlanNode.Apply) node));
        OperatorDefinition definition = apply.definition().hasSideEffects()
                ? apply.definition()
                : apply.definition().prunedTo(wanted);
        if (definition instanceof ShareDefinition use) {
            sharedColumns
                    .computeIfAbsent(use.number(), unused -> new HashSet<>())
                    .addAll(use.columns().names());
        }
        List<PlanNode> inputs = new ArrayList<>();
        for (int i = 0; i < apply.inputs().size(); i++) {
            PlanNode input = apply.inputs().get(i);
            Set<String> read = definition.columnsRead(i, input.schema(), wanted);
            inputs.add(
                    definition instanceof ProjectDefinition
                            ? prune(input, read)
                            : exactly(input, read, definition.need(i).columns()));
        }
        return PlanNode.Apply.of(definition, inputs);
    }

    private PlanNode exactly(PlanNode node, Set<String> read, List<String> alsoRead) {
        Set<String> wanted = new HashSet<>(read);
        wanted.addAll(alsoRead);
        wanted.retainAll(new HashSet<>(node.schema().names()));
        PlanNode pruned = prune(node, Set.copyOf(wanted));
        return pruned.schema().size() == wanted.size()
                ? pruned
                : PlanNode.Apply.of(
                        ProjectDefinition.of(pruned.schema().retain(wanted).names()), List.of(pruned));
    }

    /** One filter of all the conditions can order them, and offer them all to a source. */
    private static PlanNode.Apply mergeFilters(PlanNode.Apply node) {
        PlanNode.Apply merged = node;
        while (merged.definition() instanceof FilterDefinition above
                && merged.inputs().get(0) instanceof PlanNode.Apply next
                && next.definition() instanceof FilterDefinition below) {
            merged = new PlanNode.Apply(
                    new FilterDefinition(below.condition().and(above.condition()), null),
                    next.inputs(),
                    node.schema(),
                    false);
        }
        return merged;
    }

    /** A condition that can fail stays where it is, behind whatever guards it. */
    private static PlanNode.Apply offerFilters(PlanNode.Apply node) {
        if (!(node.definition() instanceof FilterDefinition filter
                && node.inputs().get(0) instanceof PlanNode.Apply below
                && below.definition() instanceof ScanDefinition scan)) {
            return node;
        }
        List<Expression> passed = new ArrayList<>();
        List<Expression> kept = new ArrayList<>();
        for (Expression part : filter.condition().conjuncts()) {
            TableSource.FilterSupport support =
                    Binder.bind(part, below.schema()).canFail() ? TableSource.FilterSupport.NONE : scan.supports(part);
            if (support != TableSource.FilterSupport.NONE) {
                passed.add(part);
            }
            if (support != TableSource.FilterSupport.EXACT) {
                kept.add(part);
            }
        }
        PlanNode.Apply filtered = PlanNode.Apply.of(scan.withFilters(passed), List.of());
        return kept.stream()
                .reduce(Expression::and)
                .map(rest -> PlanNode.Apply.of(new FilterDefinition(rest, null), List.of(filtered)))
                .orElse(filtered);
    }
}
