package dev.anabranch.calcite.corrections;

import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.prepare.CalciteSqlValidator;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.Static;
import org.jspecify.annotations.Nullable;

/** Calcite's validator, corrected where it would give a window a wrong answer. */
public final class WindowValidator extends CalciteSqlValidator {
    public WindowValidator(SqlValidator stock, CalciteCatalogReader catalog) {
        super(stock.getOperatorTable(), catalog, (JavaTypeFactory) stock.getTypeFactory(), stock.config());
    }

    /** A window that another refers to has no frame, so the frame is that of the first. */
    @Override
    public SqlWindow resolveWindow(SqlNode windowOrName, SqlValidatorScope scope) {
        SqlWindow first =
                windowOrName instanceof SqlIdentifier name ? getWindowByName(name, scope) : (SqlWindow) windowOrName;
        SqlWindow all = super.resolveWindow(first, scope);
        if (first.getRefName() == null) {
            return all;
        }
        return SqlWindow.create(
                all.getDeclName(),
                null,
                all.getPartitionList(),
                all.getOrderList(),
                SqlLiteral.createBoolean(first.isRows(), SqlParserPos.ZERO),
                first.getLowerBound(),
                first.getUpperBound(),
                SqlLiteral.createBoolean(first.isAllowPartial(), SqlParserPos.ZERO),
                first.getExclude(),
                first.getParserPosition());
    }

    /** A FILTER may leave a frame without rows, which Calcite overlooks. */
    @Override
    public RelDataType deriveType(SqlValidatorScope scope, SqlNode node) {
        RelDataType type = super.deriveType(scope, node);
        if (node instanceof SqlCall over
                && over.getKind() == SqlKind.OVER
                && over.operand(0) instanceof SqlCall filter
                && filter.getKind() == SqlKind.FILTER
                && filter.operand(0).getKind() != SqlKind.COUNT) {
            type = typeFactory.createTypeWithNullability(type, true);
            setValidatedNodeType(node, type);
        }
        return type;
    }

    /** Calcite makes a window's variance from the sum of squares, of which DISTINCT would drop one of x and -x. */
    @Override
    public void validateWindow(
            SqlNode windowOrName, SqlValidatorScope scope, @Nullable SqlCall call, @Nullable SqlNodeList groupOrder) {
        super.validateWindow(windowOrName, scope, call, groupOrder);
        SqlLiteral quantifier = call == null ? null : call.getFunctionQuantifier();
        if (call != null
                && quantifier != null
                && quantifier.getValue() == SqlSelectKeyword.DISTINCT
                && (call.isA(SqlKind.AVG_AGG_FUNCTIONS) || call.isA(SqlKind.COVAR_AVG_AGG_FUNCTIONS))
                && call.getKind() != SqlKind.AVG) {
            throw newValidationError(
                    call,
                    Static.RESOURCE.functionQuantifierNotAllowed(
                            call.getOperator().getName()));
        }
    }
}
