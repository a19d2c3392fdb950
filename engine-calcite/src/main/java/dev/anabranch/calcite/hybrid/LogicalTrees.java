package dev.anabranch.calcite.hybrid;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.adapter.enumerable.EnumerableInterpreter;
import org.apache.calcite.adapter.enumerable.EnumerableLimit;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.interpreter.Bindables;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollationTraitDef;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;

/** Takes a tree that a host has planned further back to the logical nodes that the optimizer reads. */
final class LogicalTrees {
    private LogicalTrees() {}

    /** A physical node may owe its order to how it runs, which only a sort can stand for. */
    static RelNode of(RelNode tree) {
        RelCollation order = tree.getTraitSet().isEnabled(RelCollationTraitDef.INSTANCE) && isPhysical(tree)
                ? Objects.requireNonNull(tree.getTraitSet().getTraits(RelCollationTraitDef.INSTANCE))
                        .get(0)
                : RelCollations.EMPTY;
        if (!order.getFieldCollations().isEmpty() && !(tree instanceof Sort || tree instanceof EnumerableLimit)) {
            return LogicalSort.create(unordered(tree), order, null, null);
        }
        return tree instanceof Calc || tree instanceof Project || tree instanceof Filter
                ? Trees.withInputs(tree, LogicalTrees::of)
                : unordered(tree);
    }

    private static boolean isPhysical(RelNode node) {
        return node instanceof EnumerableRel && !(node instanceof Values);
    }

    private static RelNode unordered(RelNode node) {
        return switch (node) {
            case EnumerableLimit limit ->
                LogicalSort.create(of(limit.getInput()), RelCollations.EMPTY, limit.offset, limit.fetch);
            case Sort sort
            when isPhysical(node) -> LogicalSort.create(of(sort.getInput()), sort.collation, sort.offset, sort.fetch);
            case EnumerableInterpreter interpreter -> unordered(interpreter.getInput());
            case Bindables.BindableTableScan scan ->
                RelFactories.LOGICAL_BUILDER
                        .create(scan.getCluster(), null)
                        .push(LogicalTableScan.create(scan.getCluster(), scan.getTable(), List.of()))
                        .filter(scan.filters)
                        .let(rows -> rows.project(rows.fields(scan.projects)))
                        .build();
            case Window window -> asProject(window);
            default -> Trees.withInputs(node, LogicalTrees::unordered);
        };
    }

    private static RelNode asProject(Window window) {
        RelNode input = unordered(window.getInput());
        RexBuilder rex = window.getCluster().getRexBuilder();
        List<RexNode> fields = List.copyOf(rex.identityProjects(input.getRowType()));
        List<RexNode> values = new ArrayList<>(fields);
        // A window counts its constants as further fields of its input.
        RexShuttle inline = new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef field) {
                int index = field.getIndex();
                return index < fields.size() ? field : window.constants.get(index - fields.size());
            }
        };
        for (Window.Group group : window.groups) {
            ImmutableList<RexFieldCollation> order = group.orderKeys.getFieldCollations().stream()
                    .map(key -> new RexFieldCollation(fields.get(key.getFieldIndex()), flagsOf(key)))
                    .collect(ImmutableList.toImmutableList());
            for (Window.RexWinAggCall call : group.aggCalls) {
                values.add(rex.makeOver(
                        call.getType(),
                        (SqlAggFunction) call.getOperator(),
                        inline.apply(call.getOperands()),
                        group.keys.asList().stream().map(fields::get).toList(),
                        order,
                        group.lowerBound.accept(inline),
                        group.upperBound.accept(inline),
                        group.exclude,
                        group.isRows,
                        true,
                        false,
                        call.distinct,
                        call.ignoreNulls));
            }
        }
        return LogicalProject.create(
                input, List.of(), values, window.getRowType().getFieldNames(), Set.of());
    }

    private static Set<SqlKind> flagsOf(RelFieldCollation key) {
        Set<SqlKind> direction = key.direction.isDescending() ? Set.of(SqlKind.DESCENDING) : Set.of();
        return switch (key.nullDirection) {
            case FIRST -> Sets.union(direction, Set.of(SqlKind.NULLS_FIRST));
            case LAST -> Sets.union(direction, Set.of(SqlKind.NULLS_LAST));
            case UNSPECIFIED -> direction;
        };
    }
}
