package dev.anabranch.calcite.corrections;

import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableAggregateBase;
import org.apache.calcite.adapter.enumerable.EnumerableCalc;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableWindow;
import org.apache.calcite.interpreter.BindableRel;
import org.apache.calcite.interpreter.Bindables;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.Util;

/** Corrects a tree that Calcite has finished planning, so that its rules and adapters saw the operators that they know. */
public final class Corrections {
    private Corrections() {}

    /** What an adapter runs in another system is left as it is. */
    public static RelNode apply(RelNode tree) {
        List<RelNode> inputs = tree.getInputs().stream().map(Corrections::apply).toList();
        RelNode node = Util.equalShallow(inputs, tree.getInputs()) ? tree : tree.copy(tree.getTraitSet(), inputs);
        CheckedArithmetic arithmetic = new CheckedArithmetic(node.getCluster().getRexBuilder());
        return switch (node) {
            case EnumerableAggregateBase grouping -> {
                List<AggregateCall> calls =
                        grouping.getAggCallList().stream().map(Total::checked).toList();
                RelNode groups = grouping.copy(
                        node.getTraitSet(),
                        grouping.getInput(),
                        grouping.getGroupSet(),
                        grouping.getGroupSets(),
                        calls);
                yield GrandTotal.addTo(groups, grouping);
            }
            case EnumerableWindow window -> WindowCorrections.apply(window);
            case Bindables.BindableTableScan scan -> {
                List<RexNode> filters = arithmetic.conditions(scan.filters);
                yield filters.equals(scan.filters)
                        ? scan
                        : Bindables.BindableTableScan.create(
                                scan.getCluster(), scan.getTable(), filters, scan.projects);
            }
            case EnumerableCalc calc -> arithmetic.calc(calc);
            default ->
                node instanceof EnumerableRel
                                || node instanceof BindableRel
                                || Convention.NONE.equals(node.getConvention())
                        ? node.accept(arithmetic)
                        : node;
        };
    }
}
