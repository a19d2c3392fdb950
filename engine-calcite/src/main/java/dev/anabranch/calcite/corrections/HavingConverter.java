package dev.anabranch.calcite.corrections;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.prepare.Prepare;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.apache.calcite.util.Util;

/**
 * Calcite's converter, but that {@code HAVING} may have several correlated sub-queries. Calcite declares the variables of
 * all but the first on the projection above, and fails if the select list needs none.
 */
public final class HavingConverter extends SqlToRelConverter {
    public HavingConverter(
            RelOptTable.ViewExpander views,
            SqlValidator validator,
            Prepare.CatalogReader catalog,
            RelOptCluster cluster,
            Config config) {
        super(views, validator, catalog, cluster, StandardConvertletTable.INSTANCE, config);
    }

    @Override
    protected void convertAgg(Blackboard board, SqlSelect select, List<SqlNode> orderKeys, List<SqlNode> extras) {
        SqlNode having = select.getHaving();
        if (having == null || !SqlUtil.containsCall(having, call -> call.isA(SqlKind.QUERY))) {
            super.convertAgg(board, select, orderKeys, extras);
            return;
        }
        List<SqlNode> padded = new ArrayList<>(extras);
        padded.add(SqlLiteral.createBoolean(true, SqlParserPos.ZERO));
        super.convertAgg(board, select, orderKeys, padded);
        Project top = (Project) board.root();
        board.setRoot(
                LogicalProject.create(
                        top.getInput(),
                        top.getHints(),
                        Util.skipLast(top.getProjects()),
                        Util.skipLast(top.getRowType().getFieldNames()),
                        top.getVariablesSet()),
                false);
    }
}
