package dev.anabranch.calcite.jdbc;

import dev.anabranch.calcite.corrections.Corrections;
import dev.anabranch.calcite.corrections.WindowValidator;
import dev.anabranch.calcite.hybrid.Safeguards;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.jdbc.CalcitePrepare;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.prepare.CalcitePrepareImpl;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.runtime.Bindable;
import org.apache.calcite.sql.SqlExplainFormat;
import org.apache.calcite.sql.SqlExplainLevel;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.jspecify.annotations.Nullable;

/** Calcite's own preparation of one statement, with our corrections. */
class CalcitePreparation extends CalcitePrepareImpl.CalcitePreparingStmt {
    private final Session session;
    private final Set<String> refusals;

    /** @param refusals why parts of the statement are left to Calcite */
    CalcitePreparation(
            CalcitePrepareImpl prepare,
            CalcitePrepare.Context context,
            CalciteCatalogReader catalog,
            RelOptCluster cluster,
            Session session,
            Set<String> refusals) {
        super(
                prepare,
                context,
                catalog,
                context.getTypeFactory(),
                context.getRootSchema(),
                EnumerableRel.Prefer.ARRAY,
                cluster,
                EnumerableConvention.INSTANCE,
                StandardConvertletTable.INSTANCE);
        this.session = session;
        this.refusals = refusals;
    }

    @Override
    protected SqlValidator createSqlValidator(CatalogReader catalog, UnaryOperator<SqlValidator.Config> change) {
        return new WindowValidator(super.createSqlValidator(catalog, change), (CalciteCatalogReader) catalog);
    }

    @Override
    protected PreparedResult implement(RelRoot root) {
        return super.implement(root.withRel(Safeguards.apply(Corrections.apply(root.rel), session::executionOf)));
    }

    @Override
    protected PreparedResult createPreparedExplanation(
            @Nullable RelDataType rowType,
            RelDataType parameters,
            @Nullable RelRoot root,
            SqlExplainFormat format,
            SqlExplainLevel level) {
        PreparedResult plan = super.createPreparedExplanation(rowType, parameters, root, format, level);
        if (refusals.isEmpty() || format != SqlExplainFormat.TEXT) {
            return plan;
        }
        String text = plan.getCode()
                + refusals.stream()
                        .map(reason -> "Left to Calcite: " + reason + "\n")
                        .collect(Collectors.joining());
        return new PreparedExplain(rowType, parameters, root, format, level) {
            @Override
            public Bindable<Object> getBindable(Meta.CursorFactory cursors) {
                return context ->
                        Linq4j.singletonEnumerable(cursors.style == Meta.Style.ARRAY ? new String[] {text} : text);
            }
        };
    }
}
