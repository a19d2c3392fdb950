package dev.anabranch.calcite.planning;

import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** A condition that equates a value from one side of a join with one from the other. */
record Equality(RexNode left, RexNode right, boolean isNullSafe) {
    /** The condition as one whose first value reads some of these columns and no others, and the second some of those. */
    static Optional<Equality> between(RexNode condition, ImmutableBitSet these, ImmutableBitSet those) {
        return of(condition).flatMap(equality -> {
            ImmutableBitSet first = Rexes.columnsOf(equality.left);
            ImmutableBitSet second = Rexes.columnsOf(equality.right);
            if (first.isEmpty() || second.isEmpty()) {
                return Optional.empty();
            } else if (these.contains(first) && those.contains(second)) {
                return Optional.of(equality);
            }
            return these.contains(second) && those.contains(first)
                    ? Optional.of(equality.mirrored())
                    : Optional.empty();
        });
    }

    static Optional<Equality> between(RexNode condition, Node left, Node right) {
        return between(condition, left.columnSet(), right.columnSet());
    }

    /** The keys of a join. */
    static List<Equality> among(List<RexNode> conditions, Node left, Node right) {
        return conditions.stream()
                .flatMap(each -> between(each, left, right).stream())
                .toList();
    }

    static Optional<Equality> of(RexNode condition) {
        boolean isNullSafe = condition.isA(SqlKind.IS_NOT_DISTINCT_FROM);
        if ((isNullSafe || condition.isA(SqlKind.EQUALS)) && RexUtil.isDeterministic(condition)) {
            List<RexNode> operands = ((RexCall) condition).operands;
            return Optional.of(new Equality(operands.get(0), operands.get(1), isNullSafe));
        }
        return Optional.empty();
    }

    Equality mirrored() {
        return new Equality(/* left= */ right, /* right= */ left, isNullSafe);
    }

    /** Whether values that differ on one side never equal the same value on the other, as two longs may one double. */
    boolean isExact() {
        RelDataType a = left.getType();
        RelDataType b = right.getType();
        return (SqlTypeUtil.isExactNumeric(a) && SqlTypeUtil.isExactNumeric(b))
                || (a.getSqlTypeName() == b.getSqlTypeName() && a.getSqlTypeName() == SqlTypeName.VARCHAR)
                || SqlTypeUtil.equalSansNullability(a, b);
    }

    /** Whether it is an exact {@code =} of two bare columns, so that either may stand for the other. */
    boolean linksColumns() {
        return !isNullSafe && left instanceof RexInputRef && right instanceof RexInputRef && isExact();
    }

    int leftColumn() {
        return ((RexInputRef) left).getIndex();
    }

    int rightColumn() {
        return ((RexInputRef) right).getIndex();
    }
}
