package dev.anabranch.planner;

import dev.anabranch.expression.Expression;
import dev.anabranch.join.NestedLoopJoinDefinition;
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

/** Moves filters toward the scans and offers them to the sources, and drops the columns that nothing reads. */
final class PushDown {
    /** For each shared sub-plan, the columns that its uses so far read. */
    private final Map<Integer, Set<String>> sharedColumns = new HashMap<>();

    /** A shared sub-plan cut down to the columns that are read. All trees that use it must have been pruned. */
    PlanNode pruneShared(int number, PlanNode subPlan) {
        return exactly(subPlan, sharedColumns.getOrDefault(number, Set.of()), List.of());
    }

    /** The plan cut down to what gives these columns. It may still give more. */
    PlanNode prune(PlanNode tree, Set<String> wanted) {
        PlanNode node = tree instanceof PlanNode.Apply top ? KeyBounds.narrow(moveFilter(mergeFilters(top))) : tree;
        if (node instanceof PlanNode.Move move) {
            return new PlanNode.Move(
                    move.exchange(),
                    exactly(move.input(), wanted, move.exchange().columns()),
                    move.spreads());
        }
        PlanNode.Apply apply = (PlanNode.Apply) node;
        OperatorDefinition definition = apply.definition().hasSideEffects()
                ? apply.definition()
                : apply.definition().prunedTo(wanted);
        if (definition instanceof ShareDefinition use) {
            sharedColumns
                    .computeIfAbsent(use.number(), _ -> new HashSet<>())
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
        PlanNode.Apply pruned = PlanNode.Apply.of(definition, inputs);
        return definition instanceof NestedLoopJoinDefinition join
                        && !join.spec().isUncorrelatedScalar()
                ? JoinSides.ofLoops(pruned, join.spec())
                : pruned;
    }

    private static PlanNode moveFilter(PlanNode.Apply node) {
        if (!(node.definition() instanceof FilterDefinition filter)) {
            return node;
        }
        PlanNode below = node.inputs().get(0);
        return below instanceof PlanNode.Apply apply && apply.definition() instanceof ScanDefinition scan
                ? offer(filter, scan)
                : FilterMoves.sink(filter, below);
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
    private static PlanNode offer(FilterDefinition filter, ScanDefinition scan) {
        List<Expression> passed = new ArrayList<>();
        List<Expression> kept = new ArrayList<>();
        for (Expression part : filter.condition().conjuncts()) {
            TableSource.FilterSupport support =
                    Binder.bind(part, scan.columns()).canFail() ? TableSource.FilterSupport.NONE : scan.supports(part);
            if (support != TableSource.FilterSupport.NONE) {
                passed.add(part);
            }
            if (support != TableSource.FilterSupport.EXACT) {
                kept.add(part);
            }
        }
        return FilterMoves.filtered(PlanNode.Apply.of(scan.withFilters(passed), List.of()), kept);
    }
}
