package dev.anabranch.calcite.hybrid;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/** Small steps on Calcite's trees. */
final class Trees {
    private Trees() {}

    static RelNode withInputs(RelNode node, UnaryOperator<RelNode> change) {
        List<RelNode> inputs = node.getInputs().stream().map(change).toList();
        return Util.equalShallow(inputs, node.getInputs()) ? node : node.copy(node.getTraitSet(), inputs);
    }

    static boolean anyNode(RelNode tree, Predicate<RelNode> test) {
        return anyNode(tree, test, Collections.newSetFromMap(new IdentityHashMap<>()));
    }

    private static boolean anyNode(RelNode node, Predicate<RelNode> test, Set<RelNode> seen) {
        return seen.add(node)
                && (test.test(node) || node.getInputs().stream().anyMatch(input -> anyNode(input, test, seen)));
    }

    /** The trees of the sub-queries in a node's own expressions. */
    static List<RelNode> subQueriesOf(RelNode node) {
        List<RelNode> trees = new ArrayList<>();
        node.accept(new RexShuttle() {
            @Override
            public RexNode visitSubQuery(RexSubQuery query) {
                trees.add(query.rel);
                return super.visitSubQuery(query);
            }
        });
        return trees;
    }

    static boolean isCorrelated(RelNode tree) {
        return !RelOptUtil.getVariablesUsed(tree).isEmpty();
    }

    static boolean isCrossJoin(RelNode node) {
        return node instanceof Join join && join.getCondition().isAlwaysTrue();
    }

    /** Just these fields or, since a row needs one, a constant. */
    static RelNode pick(RelNode input, ImmutableBitSet fields) {
        if (fields.cardinality() == input.getRowType().getFieldCount()) {
            return input;
        }
        RexBuilder rex = input.getCluster().getRexBuilder();
        List<RexNode> values = fields.isEmpty()
                ? List.of(rex.makeLiteral(true))
                : fields.asList().stream()
                        .<RexNode>map(field -> rex.makeInputRef(input, field))
                        .toList();
        List<String> names = fields.isEmpty()
                ? List.of("unread")
                : fields.asList().stream()
                        .map(input.getRowType().getFieldNames()::get)
                        .toList();
        return LogicalProject.create(input, List.of(), values, names, Set.of());
    }

    static RexNode afterPicking(RexNode expression, ImmutableBitSet fields) {
        return expression.accept(new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef field) {
                return new RexInputRef(fields.indexOf(field.getIndex()), field.getType());
            }
        });
    }

    static Project afterPicking(Project project, RelNode picked, ImmutableBitSet fields) {
        List<RexNode> values = project.getProjects().stream()
                .map(value -> afterPicking(value, fields))
                .toList();
        return LogicalProject.create(picked, List.of(), values, project.getRowType(), Set.of());
    }
}
