package dev.anabranch.calcite.jdbc;

import dev.anabranch.calcite.hybrid.EngineRel;
import dev.anabranch.calcite.hybrid.Placement;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.jdbc.CalcitePrepare;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.linq4j.Queryable;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.prepare.CalcitePrepareImpl;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.runtime.Bindable;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Prepares a statement with the engine in it, and starts afresh as stock Calcite if that comes to nothing. */
final class EnginePrepare extends CalcitePrepareImpl {
    private static final Logger LOG = LoggerFactory.getLogger(EnginePrepare.class);

    private final Session session;

    /** From then on a failure is one of planning, which has no effects and which stock Calcite might not have. */
    private boolean hasValidated;

    EnginePrepare(Session session) {
        this.session = session;
    }

    /** The result set applies the most rows, which it must do for prepared statements in any case. */
    @Override
    public <T> CalciteSignature<T> prepareSql(
            CalcitePrepare.Context context,
            CalcitePrepare.Query<T> query,
            java.lang.reflect.Type rowClass,
            long maxRows) {
        try {
            return super.prepareSql(context, query, rowClass, -1);
        } catch (RuntimeException | AssertionError | StackOverflowError e) {
            if (!hasValidated) {
                throw e;
            } else if (!(e instanceof NothingPlaced)) {
                LOG.debug("planning with the engine failed, so Calcite plans alone", e);
            }
            return new CalcitePrepareImpl().prepareSql(context, query, rowClass, -1);
        }
    }

    @Override
    public <T> CalciteSignature<T> prepareQueryable(CalcitePrepare.Context context, Queryable<T> queryable) {
        return new CalcitePrepareImpl().prepareQueryable(context, queryable);
    }

    @Override
    protected CalcitePreparingStmt getPreparingStmt(
            CalcitePrepare.Context context,
            java.lang.reflect.Type rowClass,
            CalciteCatalogReader catalog,
            RelOptPlanner planner) {
        if (enableBindable || rowClass != Object[].class || context.spark().enabled()) {
            return super.getPreparingStmt(context, rowClass, catalog, planner);
        }
        return new Preparation(context, catalog, createCluster(planner, new RexBuilder(context.getTypeFactory())));
    }

    private static final class NothingPlaced extends RuntimeException {
        private static final long serialVersionUID = 1;

        NothingPlaced() {
            super(null, null, false, false);
        }
    }

    /** Hands the tree to {@link Placement} as it comes from the converter. */
    private final class Preparation extends CalcitePreparingStmt {
        Preparation(CalcitePrepare.Context context, CalciteCatalogReader catalog, RelOptCluster cluster) {
            super(
                    EnginePrepare.this,
                    context,
                    catalog,
                    context.getTypeFactory(),
                    context.getRootSchema(),
                    EnumerableRel.Prefer.ARRAY,
                    cluster,
                    EnumerableConvention.INSTANCE,
                    createConvertletTable());
        }

        /**
         * The engine looks a list up in a set, which is faster than the join that Calcite makes of a long one. Merging or
         * inserting projections would shift the fields that correlation variables point at.
         */
        @Override
        protected SqlToRelConverter getSqlToRelConverter(
                SqlValidator validator, CatalogReader catalog, SqlToRelConverter.Config config) {
            return super.getSqlToRelConverter(
                    validator,
                    catalog,
                    config.withInSubQueryThreshold(Integer.MAX_VALUE)
                            .addRelBuilderConfigTransform(
                                    builder -> builder.withBloat(-1).withPushJoinCondition(false)));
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
        protected RelRoot optimize(
                RelRoot root, List<Materialization> views, List<CalciteSchema.LatticeEntry> lattices) {
            hasValidated = true;
            // Only Calcite's planner can answer a query from a materialized view.
            if (!views.isEmpty() || !lattices.isEmpty()) {
                throw new NothingPlaced();
            }
            RelRoot placed = new Placement(rexBuilder, context.config(), session::executionOf)
                    .place(root)
                    .orElseThrow(NothingPlaced::new);
            return isAllOurs(placed) ? placed : super.optimize(placed, views, lattices);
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
                    List.of(),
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
                public java.lang.reflect.Type getElementType() {
                    return query.getRowType().getFieldCount() == 1 ? Object.class : Object[].class;
                }
            };
        }
    }
}
