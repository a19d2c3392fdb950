package dev.anabranch.calcite.corrections;

import com.google.common.collect.ImmutableList;
import dev.anabranch.error.QueryException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRules;
import org.apache.calcite.avatica.util.DateTimeUtils;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.convert.ConverterRule;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.logical.LogicalWindow;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowBounds;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.Optionality;

/** Calcite's windows wrap their sums, ignore DISTINCT, and measure RANGE as if every key were an ascending number. */
final class WindowCorrections {
    private WindowCorrections() {}

    static RelNode apply(Window window) {
        List<Window.Group> groups = window.groups.stream()
                .map(group -> new Window.Group(
                        group.keys,
                        group.isRows,
                        bound(group.lowerBound, group, window),
                        bound(group.upperBound, group, window),
                        group.exclude,
                        group.orderKeys,
                        group.aggCalls.stream().map(WindowCorrections::call).toList()))
                .toList();
        // Only its rule can make an enumerable window, and it fails on an input that is known to have several orders.
        RelOptCluster cluster = window.getCluster();
        RelNode standIn = new LogicalValues(
                cluster,
                cluster.traitSetOf(EnumerableConvention.INSTANCE),
                window.getInput().getRowType(),
                ImmutableList.of());
        RelNode logical = LogicalWindow.create(
                standIn.getTraitSet(), List.of(), standIn, window.constants, window.getRowType(), groups);
        return Objects.requireNonNull(((ConverterRule) EnumerableRules.ENUMERABLE_WINDOW_RULE).convert(logical))
                .copy(window.getTraitSet(), window.getInputs());
    }

    private static Window.RexWinAggCall call(Window.RexWinAggCall call) {
        SqlKind kind = call.getKind();
        boolean isDistinct =
                call.distinct && ((SqlAggFunction) call.op).getDistinctOptionality() != Optionality.IGNORED;
        if (isDistinct && kind != SqlKind.COUNT && !Total.isSum(kind)) {
            throw QueryException.invalidPlan(call.op.getName() + " cannot take DISTINCT in a window");
        } else if (!isDistinct && !Total.mayWrap(kind, call.type)) {
            return call;
        }
        return new Window.RexWinAggCall(
                call.getParserPosition(),
                new Total(call.type, kind == SqlKind.COUNT, isDistinct).operator(),
                call.type,
                call.operands,
                call.ordinal,
                false,
                call.ignoreNulls);
    }

    private static RexWindowBound bound(RexWindowBound bound, Window.Group group, Window window) {
        RexNode offset = bound.getOffset();
        if (offset == null || group.isRows) {
            return bound;
        }
        RexBuilder rex = window.getCluster().getRexBuilder();
        RelFieldCollation key = group.orderKeys.getFieldCollations().get(0);
        RelDataType keyType =
                window.getRowType().getFieldList().get(key.getFieldIndex()).getType();
        if (offset.getType().getSqlTypeName().isYearMonth()) {
            throw QueryException.invalidPlan("a frame cannot be measured in months or years; give it in days");
        } else if (keyType.getSqlTypeName() == SqlTypeName.DATE) {
            RelDataTypeFactory types = rex.getTypeFactory();
            RexNode days = rex.makeCall(
                    types.createSqlType(SqlTypeName.BIGINT),
                    SqlStdOperatorTable.DIVIDE_INTEGER,
                    List.of(offset, rex.makeBigintLiteral(BigDecimal.valueOf(DateTimeUtils.MILLIS_PER_DAY))));
            offset = rex.makeAbstractCast(types.createSqlType(SqlTypeName.INTEGER), days, false);
        }
        offset = key.direction.isDescending() ? rex.makeCall(SqlStdOperatorTable.UNARY_MINUS, offset) : offset;
        return bound.isFollowing() ? RexWindowBounds.following(offset) : RexWindowBounds.preceding(offset);
    }
}
