package dev.anabranch.calcite.jdbc;

import dev.anabranch.Query;
import java.lang.reflect.Type;
import org.apache.calcite.linq4j.Queryable;
import org.apache.calcite.plan.Context;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.prepare.CalcitePrepareImpl;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.runtime.CalciteContextException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Prepares a statement with the engine in it, and starts afresh with Calcite's own planning if that comes to nothing. */
final class EnginePrepare extends CalcitePrepareImpl {
    private static final Logger LOG = LoggerFactory.getLogger(EnginePrepare.class);

    private final Session session;
    private boolean usesEngine = true;
    private boolean hasBegunConverting;

    EnginePrepare(Session session) {
        this.session = session;
    }

    /** The result set applies the most rows, which it must do for prepared statements in any case. */
    @Override
    public <T> CalciteSignature<T> prepareSql(Context context, Query<T> query, Type rowClass, long maxRows) {
        try {
            return super.prepareSql(context, query, rowClass, -1);
        } catch (RuntimeException | AssertionError | StackOverflowError e) {
            // Parsing would fail again, and DDL may have had effects.
            if (!hasBegunConverting && query.sql != null) {
                throw e;
            } else if (!(e instanceof EnginePreparation.NothingPlaced || e instanceof CalciteContextException)) {
                LOG.debug("planning with the engine failed, so Calcite plans alone", e);
            }
            usesEngine = false;
            return super.prepareSql(context, query, rowClass, -1);
        }
    }

    @Override
    public <T> CalciteSignature<T> prepareQueryable(Context context, Queryable<T> queryable) {
        return new CalcitePrepareImpl().prepareQueryable(context, queryable);
    }

    @Override
    protected CalcitePreparingStmt getPreparingStmt(
            Context context, Type rowClass, CalciteCatalogReader catalog, RelOptPlanner planner) {
        if (enableBindable || rowClass != Object[].class || context.spark().enabled()) {
            return super.getPreparingStmt(context, rowClass, catalog, planner);
        }
        RelOptCluster cluster = createCluster(planner, new RexBuilder(context.getTypeFactory()));
        return usesEngine
                ? new EnginePreparation(this, context, catalog, cluster, session, () -> hasBegunConverting = true)
                : new CalcitePreparation(this, context, catalog, cluster);
    }
}
