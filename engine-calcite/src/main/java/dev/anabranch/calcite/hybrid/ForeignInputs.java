package dev.anabranch.calcite.hybrid;

import dev.anabranch.calcite.translate.PlanTranslator;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds where a planned tree reads what only Calcite can, and gives each such input its filter and the columns to pick.
 * Calcite's rules push those into a table that takes them; and testing a row costs less than putting it into vectors.
 */
final class ForeignInputs {

    private final IdentityHashMap<RelNode, RelNode> rewritten = new IdentityHashMap<>();
    private final List<Foreign> found = new ArrayList<>();

    /** The leaves that {@link #rewrite} has made. */
    List<Foreign> found() {
        return found;
    }

    RelNode rewrite(RelNode node) {
        RelNode result = rewritten.get(node);
        if (result == null) {
            Project project = node instanceof Project top ? top : null;
            RelNode below = project == null ? node : project.getInput();
            Filter filter = below instanceof Filter middle ? middle : null;
            RelNode leaf = filter == null ? below : filter.getInput();
            if (leaf instanceof Foreign || (leaf instanceof TableScan && PlanTranslator.sourceOf(leaf) == null)) {
                result = split(project, filter, leaf instanceof Foreign foreign ? foreign.tree() : leaf);
            } else {
                result = Trees.withInputs(node, this::rewrite);
            }
            rewritten.put(node, result);
        }
        return result;
    }

    private RelNode split(@Nullable Project project, @Nullable Filter filter, RelNode table) {
        RelNode input = filter == null ? table : LogicalFilter.create(table, filter.getCondition());
        ImmutableBitSet used = project == null
                ? ImmutableBitSet.range(table.getRowType().getFieldCount())
                : RelOptUtil.InputFinder.bits(project.getProjects(), null);
        Foreign leaf = new Foreign(Trees.pick(input, used));
        LooseDecimals.refuse(leaf.tree());
        found.add(leaf);
        return project == null ? leaf : Trees.afterPicking(project, leaf, used);
    }
}
