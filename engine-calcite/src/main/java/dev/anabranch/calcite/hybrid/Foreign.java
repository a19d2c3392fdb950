package dev.anabranch.calcite.hybrid;

import java.util.Objects;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.metadata.RelMetadataQuery;

/** A leaf that stands for a tree that Calcite runs, so that the optimizer and the translator do not look into it. */
final class Foreign extends AbstractRelNode {
    private final RelNode tree;

    Foreign(RelNode tree) {
        super(tree.getCluster(), tree.getCluster().traitSetOf(Convention.NONE));
        this.tree = tree;
        rowType = tree.getRowType();
    }

    RelNode tree() {
        return tree;
    }

    @Override
    public double estimateRowCount(RelMetadataQuery metadata) {
        return Objects.requireNonNullElse(metadata.getRowCount(tree), 1.0);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("tree", tree.getId());
    }
}
