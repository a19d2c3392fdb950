package dev.anabranch.calcite.jdbc;

import dev.anabranch.calcite.corrections.HavingConverter;
import dev.anabranch.calcite.hybrid.EngineRel;
import dev.anabranch.calcite.hybrid.Placement;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.jdbc.CalcitePrepare;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptLattice;
import org.apache.calcite.plan.RelOptMaterialization;
import org.apache.calcite.plan.RelOptMaterializations;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.prepare.CalcitePrepareImpl;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.runtime.Bindable;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.tools.Program;

/** Hands a statement's tree to {@link Placement} as it comes from the converter, and Calcite what is left. */
final class EnginePreparation extends CalcitePreparation {
    /** The statement is better left to Calcite. */
    static final class NothingPlaced extends RuntimeException {
        private static final long serialVersionUID = 1;

        NothingPlaced() {
            super(null, null, false, false);
        }
    }

    private final RelOptCluster cluster;
    private final Placement placement;
    private boolean hasBegunConverting;
    private boolean isLookingForViews;

    EnginePreparation(
            CalcitePrepareImpl prepare,
            CalcitePrepare.Context context,
            CalciteCatalogReader catalog,
            RelOptCluster cluster,
            Session session,
            Set<String> refusals) {
        super(prepare, context, catalog, cluster, session, refusals);
        this.cluster = cluster;
        placement = new Placement(rexBuilder, context.config(), session::executionOf, refusals::add);
    }

    Placement placement() {
        return placement;
    }

    boolean hasBegunConverting() {
        return hasBegunConverting;
    }

    /**
     * The engine looks a list up in a set, which is faster than the join that Calcite makes of a long one. Merging or
     * inserting projections would shift the fields that correlation variables point at. Calcite's simplifier takes
     * {@code x IN (sub-query)} never to be NULL if {@code x} is not.
     */
    @Override
    protected SqlToRelConverter getSqlToRelConverter(
            SqlValidator validator, CatalogReader catalog, SqlToRelConverter.Config config) {
        hasBegunConverting = true;
        return new HavingConverter(
                this,
                validator,
                catalog,
                cluster,
                config.withTopDownGeneralDecorrelationEnabled(context.config().topDownGeneralDecorrelationEnabled())
                        .withInSubQueryThreshold(Integer.MAX_VALUE)
                        .addRelBuilderConfigTransform(builder ->
                                builder.withSimplify(false).withBloat(-1).withPushJoinCondition(false)));
    }

    @Override
    protected RelNode decorrelate(SqlToRelConverter converter, SqlNode query, RelNode tree) {
        return tree;
    }

    @Override
    protected RelRoot trimUnusedFields(RelRoot root) {
        return root;
    }

    @Override
    protected RelRoot optimize(RelRoot root, List<Materialization> views, List<CalciteSchema.LatticeEntry> lattices) {
        if (!views.isEmpty() || !lattices.isEmpty()) {
            // Only a program is told what the views are made of.
            isLookingForViews = true;
            super.optimize(root, views, lattices);
            isLookingForViews = false;
        }
        RelRoot placed = placement.place(root).orElseThrow(NothingPlaced::new);
        return isAllOurs(placed) ? placed : super.optimize(placed, List.of(), List.of());
    }

    @Override
    protected Program getProgram() {
        return isLookingForViews ? EnginePreparation::refuseIfViewsApply : super.getProgram();
    }

    /** Only Calcite's planner can answer a query from a materialized view or a lattice. */
    private static RelNode refuseIfViewsApply(
            RelOptPlanner planner,
            RelNode tree,
            RelTraitSet traits,
            List<RelOptMaterialization> views,
            List<RelOptLattice> lattices) {
        List<String> tables = RelOptUtil.findAllTableQualifiedNames(tree);
        if (!RelOptMaterializations.getApplicableMaterializations(tree, views).isEmpty()
                || lattices.stream()
                        .anyMatch(lattice -> tables.contains(
                                lattice.rootTable().getQualifiedName().toString()))) {
            throw new NothingPlaced();
        }
        return tree;
    }

    private static boolean isAllOurs(RelRoot root) {
        return root.rel instanceof EngineRel && root.rel.getInputs().isEmpty() && root.isRefTrivial();
    }

    @Override
    protected PreparedResult implement(RelRoot root) {
        if (!isAllOurs(root)) {
            return super.implement(root);
        }
        EngineRel query = (EngineRel) root.rel;
        return new PreparedResultImpl(
                query.getRowType(),
                Objects.requireNonNull(parameterRowType),
                Objects.requireNonNull(fieldOrigins),
                root.collation.getFieldCollations().isEmpty() ? List.of() : List.of(root.collation),
                query,
                null,
                false) {
            @Override
            public String getCode() {
                return RelOptUtil.toString(query);
            }

            @Override
            public Bindable<Object> getBindable(Meta.CursorFactory cursors) {
                return query::bind;
            }

            @Override
            public Type getElementType() {
                return query.getRowType().getFieldCount() == 1 ? Object.class : Object[].class;
            }
        };
    }
}
