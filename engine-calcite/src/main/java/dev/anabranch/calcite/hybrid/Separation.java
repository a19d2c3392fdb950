package dev.anabranch.calcite.hybrid;

import dev.anabranch.calcite.translate.CalciteFunctions;
import dev.anabranch.calcite.translate.PlanTranslator;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/** Splits nodes that mix what the engine can do with what it cannot, so that the first part need not stay with Calcite. */
final class Separation {
    private final CalciteFunctions functions;

    Separation(CalciteFunctions functions) {
        this.functions = functions;
    }

    RelNode apply(RelNode tree) {
        RelNode node = Trees.withInputs(tree, this::apply);
        if (!node.getVariablesSet().isEmpty()) {
            return node;
        } else if (node instanceof LogicalFilter filter) {
            return split(
                    filter, filter.getCondition(), ours -> filter.copy(filter.getTraitSet(), filter.getInput(), ours));
        } else if (node instanceof LogicalJoin join && join.getJoinType() == JoinRelType.INNER) {
            return split(
                    join,
                    join.getCondition(),
                    ours -> join.copy(
                            join.getTraitSet(), ours, join.getLeft(), join.getRight(), JoinRelType.INNER, false));
        }
        return node instanceof LogicalProject project && project.containsOver() ? windowsFirst(project) : node;
    }

    /** A condition that can fail stays behind those of Calcite's that may be its guard. */
    private RelNode split(RelNode node, RexNode condition, Function<RexNode, RelNode> withCondition) {
        List<RexNode> ours = new ArrayList<>();
        List<RexNode> calcites = new ArrayList<>();
        for (RexNode part : RelOptUtil.conjunctions(condition)) {
            boolean moves = (calcites.isEmpty() || isPlainComparison(part))
                    && PlanTranslator.condition(part, node.getRowType().getFieldNames(), functions, null)
                            .isPresent();
            (moves ? ours : calcites).add(part);
        }
        if (ours.isEmpty() || calcites.isEmpty()) {
            return node;
        }
        RexBuilder rex = node.getCluster().getRexBuilder();
        return LogicalFilter.create(
                withCondition.apply(RexUtil.composeConjunction(rex, ours)), RexUtil.composeConjunction(rex, calcites));
    }

    private static boolean isPlainComparison(RexNode condition) {
        return condition instanceof RexCall call
                && (call.isA(SqlKind.BINARY_COMPARISON) || call.isA(SqlKind.SEARCH))
                && call.getOperands().stream().noneMatch(RexCall.class::isInstance);
    }

    private static RelNode windowsFirst(Project project) {
        List<RexNode> below = new ArrayList<>();
        List<RexNode> above = new RexShuttle() {
            @Override
            public RexNode visitOver(RexOver over) {
                return fromBelow(over);
            }

            @Override
            public RexNode visitInputRef(RexInputRef field) {
                return fromBelow(field);
            }

            private RexNode fromBelow(RexNode value) {
                if (!below.contains(value)) {
                    below.add(value);
                }
                return new RexInputRef(below.indexOf(value), value.getType());
            }
        }.apply(project.getProjects());
        RelNode windows = LogicalProject.create(project.getInput(), List.of(), below, (List<String>) null, Set.of());
        return LogicalProject.create(windows, List.of(), above, project.getRowType(), Set.of());
    }
}
