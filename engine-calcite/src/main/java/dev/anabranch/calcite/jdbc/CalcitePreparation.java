package dev.anabranch.calcite.jdbc;

import dev.anabranch.calcite.hybrid.CheckedSums;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.jdbc.CalcitePrepare;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.prepare.CalcitePrepareImpl;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.sql2rel.StandardConvertletTable;

/** Calcite's own preparation of one statement, but for sums that do not wrap. */
class CalcitePreparation extends CalcitePrepareImpl.CalcitePreparingStmt {
    CalcitePreparation(
            CalcitePrepareImpl prepare,
            CalcitePrepare.Context context,
            CalciteCatalogReader catalog,
            RelOptCluster cluster) {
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
    }

    @Override
    protected PreparedResult implement(RelRoot root) {
        return super.implement(root.withRel(CheckedSums.apply(root.rel)));
    }
}
