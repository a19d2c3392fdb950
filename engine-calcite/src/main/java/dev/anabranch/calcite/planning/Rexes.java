package dev.anabranch.calcite.planning;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlUserDefinedFunction;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/** Questions about expressions, and changes of the columns that they read. */
final class Rexes {
    /** Those that refuse some values of their last operand. */
    private static final Set<String> PARTIAL_FUNCTIONS = Set.of("LN", "LOG10", "LOG2", "SUBSTRING");

    private Rexes() {}

    static ImmutableBitSet columnsOf(RexNode expression) {
        return RelOptUtil.InputFinder.bits(expression);
    }

    static ImmutableBitSet columnsOf(List<RexNode> expressions) {
        return RelOptUtil.InputFinder.bits(expressions, null);
    }

    static RexNode replaced(RexNode expression, Function<RexInputRef, RexNode> replacement) {
        return expression.accept(new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef ref) {
                return replacement.apply(ref);
            }
        });
    }

    static RexNode renamed(RexNode expression, IntUnaryOperator names) {
        return replaced(expression, ref -> new RexInputRef(names.applyAsInt(ref.getIndex()), ref.getType()));
    }

    static List<RexNode> renamed(List<RexNode> expressions, IntUnaryOperator names) {
        return expressions.stream().map(each -> renamed(each, names)).toList();
    }

    static RexNode substituted(RexNode expression, Map<Integer, RexNode> values) {
        return replaced(expression, ref -> values.getOrDefault(ref.getIndex(), ref));
    }

    static List<RexNode> substituted(List<RexNode> expressions, Map<Integer, RexNode> values) {
        return values.isEmpty()
                ? expressions
                : expressions.stream().map(each -> substituted(each, values)).toList();
    }

    /** Whether it may be tested on other rows than the query says, and more often. */
    static boolean isMovable(RexNode expression) {
        return !mayFail(expression) && RexUtil.isDeterministic(expression);
    }

    /**
     * Whether it has an operation that queries guard: a division, a cast that narrows or parses, a logarithm, a
     * substring of a computed length, or a host's function. Sums and products do not count, although they may overflow, or hardly any condition could move.
     */
    static boolean mayFail(RexNode expression) {
        return expression instanceof RexCall call
                && (mayFailItself(call) || call.operands.stream().anyMatch(Rexes::mayFail));
    }

    private static boolean mayFailItself(RexCall call) {
        return switch (call.getKind()) {
            case DIVIDE, CHECKED_DIVIDE, MOD -> !isNonZeroConstant(call.operands.get(1));
            case CAST ->
                !RexUtil.isConstant(call) && narrows(call.operands.get(0).getType(), call.type);
            case LOG -> true;
            default ->
                call.op instanceof SqlUserDefinedFunction
                        || (PARTIAL_FUNCTIONS.contains(call.op.getName())
                                && !RexUtil.isConstant(Util.last(call.operands)));
        };
    }

    private static boolean isNonZeroConstant(RexNode value) {
        return RexUtil.removeCast(value) instanceof RexLiteral literal
                && literal.getValue() instanceof Number number
                && number.doubleValue() != 0;
    }

    private static boolean narrows(RelDataType from, RelDataType to) {
        if (SqlTypeUtil.isCharacter(to)) {
            return false;
        } else if (SqlTypeUtil.isExactNumeric(to) && SqlTypeUtil.isNumeric(from)) {
            return !SqlTypeUtil.isExactNumeric(from)
                    || to.getPrecision() - to.getScale() < from.getPrecision() - from.getScale();
        }
        return SqlTypeUtil.isCharacter(from) || from.getSqlTypeName() == SqlTypeName.ANY;
    }
}
