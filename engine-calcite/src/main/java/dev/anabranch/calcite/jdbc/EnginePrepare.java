package dev.anabranch.calcite.jdbc;

import dev.anabranch.Query;
import java.lang.reflect.Type;
import java.util.LinkedHashSet;
import java.util.Set;
import org.apache.calcite.linq4j.Queryable;
import org.apache.calcite.plan.Context;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.prepare.CalcitePrepareImpl;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.runtime.CalciteContextException;
import org.jspecify.annotations.Nullable;

/** Prepares a statement with the engine in it, and starts afresh with Calcite's own planning if that comes to nothing. */
final class EnginePrepare extends CalcitePrepareImpl {
    private final Session session;
    private final Set<String> refusals = new LinkedHashSet<>();
    private boolean usesEngine = true;
    private @Nullable EnginePreparation attempt;

    EnginePrepare(Session session) {
        this.session = session;
    }

    /** The result set applies the most rows, which it must do for prepared statements in any case. */
    @Override
    public <T> CalciteSignature<T> prepareSql(Context context, Query<T> query, Type rowClass, long maxRows) {
        try {
            CalciteSignature<T> ours = super.prepareSql(context, query, rowClass, -1);
            return attempt == null || ours.parameters.isEmpty()
                    ? ours
                    : StandIn.around(
                            ours, attempt.placement()::canRun, () -> prepareWithoutEngine(context, query, rowClass));
        } catch (RuntimeException | AssertionError | StackOverflowError e) {
            // Parsing would fail again, and DDL may have had effects.
            if (query.sql != null && (attempt == null || !attempt.hasBegunConverting())) {
                throw e;
            } else if (!(e instanceof EnginePreparation.NothingPlaced || e instanceof CalciteContextException)) {
                refusals.add("planning failed with " + e);
            }
            return prepareWithoutEngine(context, query, rowClass);
        }
    }

    private <T> CalciteSignature<T> prepareWithoutEngine(Context context, Query<T> query, Type rowClass) {
        usesEngine = false;
        Dummy.push(context);
        try {
            return super.prepareSql(context, query, rowClass, -1);
        } finally {
            Dummy.pop(context);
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
        if (!usesEngine) {
            return new CalcitePreparation(this, context, catalog, cluster, session, refusals);
        }
        attempt = new EnginePreparation(this, context, catalog, cluster, session, refusals);
        return attempt;
    }
}
