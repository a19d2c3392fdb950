package dev.anabranch.calcite.corrections;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumUtils;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.adapter.enumerable.RexImpTable;
import org.apache.calcite.adapter.enumerable.RexToLixTranslator;
import org.apache.calcite.linq4j.tree.BlockBuilder;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.BuiltInMethod;
import org.apache.calcite.util.ImmutableBitSet;

/** Gives the row of the empty grouping set, as in a {@code ROLLUP}, which Calcite leaves out if there are no rows. */
final class GrandTotal extends SingleRel implements EnumerableRel {
    private final List<RexLiteral> total;

    private GrandTotal(RelNode groups, List<RexLiteral> total) {
        super(groups.getCluster(), groups.getTraitSet(), groups);
        this.total = total;
    }

    /**
     * The groups, with that row if they need one and what each aggregate makes of no rows is known.
     *
     * @param planned the same grouping with Calcite's own aggregates
     */
    static RelNode addTo(RelNode groups, Aggregate planned) {
        if (planned.getGroupType() == Aggregate.Group.SIMPLE
                || !planned.getGroupSets().contains(ImmutableBitSet.of())) {
            return groups;
        }
        RexBuilder rex = planned.getCluster().getRexBuilder();
        List<RexLiteral> total = new ArrayList<>();
        for (RelDataTypeField field : planned.getRowType().getFieldList()) {
            int index = field.getIndex() - planned.getGroupCount();
            AggregateCall call = index < 0 ? null : planned.getAggCallList().get(index);
            SqlKind kind = call == null ? SqlKind.OTHER : call.getAggregation().getKind();
            if (call != null && kind == SqlKind.GROUPING) {
                total.add(rex.makeBigintLiteral(
                        BigDecimal.valueOf((1L << call.getArgList().size()) - 1)));
            } else if (kind == SqlKind.COUNT || kind == SqlKind.SUM0) {
                total.add(rex.makeZeroLiteral(field.getType()));
            } else if (field.getType().isNullable()) {
                total.add(rex.makeNullLiteral(field.getType()));
            } else {
                return groups;
            }
        }
        return new GrandTotal(groups, total);
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new GrandTotal(sole(inputs), total);
    }

    /** The groups are in memory by the time that they are asked whether there are any. */
    @Override
    public Result implement(EnumerableRelImplementor implementor, Prefer preference) {
        Result groups = implementor.visitChild(this, 0, (EnumerableRel) getInput(), preference);
        List<Expression> values = new ArrayList<>();
        for (RexLiteral value : total) {
            values.add(EnumUtils.convert(
                    RexToLixTranslator.translateLiteral(
                            value, value.getType(), implementor.getTypeFactory(), RexImpTable.NullAs.NULL),
                    groups.physType.fieldClass(values.size())));
        }
        BlockBuilder block = new BlockBuilder();
        Expression rows = block.append("groups", groups.block, false);
        block.add(Expressions.condition(
                Expressions.call(rows, "any"),
                rows,
                Expressions.call(BuiltInMethod.SINGLETON_ENUMERABLE.method, groups.physType.record(values))));
        return implementor.result(groups.physType, block.toBlock());
    }
}
