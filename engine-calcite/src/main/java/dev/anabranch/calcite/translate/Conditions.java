package dev.anabranch.calcite.translate;

import com.google.common.collect.Range;
import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Expressions;
import dev.anabranch.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUnknownAs;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Sarg;
import org.jspecify.annotations.Nullable;

/** Translates logic, comparisons and searches. */
final class Conditions {
    private Conditions() {}

    static @Nullable Expression translate(RexCall call, Scalars scalars) {
        return switch (call.getKind()) {
            case AND -> join(withLists(call, SqlKind.NOT_EQUALS, scalars), Expression::and);
            case OR -> join(withLists(call, SqlKind.EQUALS, scalars), Expression::or);
            case NOT -> scalars.operand(call, 0).not();
            case IS_NULL -> scalars.operand(call, 0).isNull();
            case IS_NOT_NULL -> scalars.operand(call, 0).isNotNull();
            case IS_TRUE -> Expressions.coalesce(scalars.operand(call, 0), false);
            case IS_NOT_TRUE ->
                Expressions.coalesce(scalars.operand(call, 0), false).not();
            case IS_FALSE ->
                Expressions.coalesce(scalars.operand(call, 0), true).not();
            case IS_NOT_FALSE -> Expressions.coalesce(scalars.operand(call, 0), true);
            case EQUALS -> compare(call, scalars, Expression::eq);
            case NOT_EQUALS -> compare(call, scalars, Expression::ne);
            case LESS_THAN -> compare(call, scalars, Expression::lt);
            case LESS_THAN_OR_EQUAL -> compare(call, scalars, Expression::le);
            case GREATER_THAN -> compare(call, scalars, Expression::gt);
            case GREATER_THAN_OR_EQUAL -> compare(call, scalars, Expression::ge);
            case IS_DISTINCT_FROM -> compare(call, scalars, Expression::isDistinctFrom);
            case IS_NOT_DISTINCT_FROM -> compare(call, scalars, Expression::isNotDistinctFrom);
            case SEARCH -> search(call, scalars);
            default -> null;
        };
    }

    /** The operands, with one look-up for all that compare the same value with constants, as Calcite spells a list. */
    private static List<Expression> withLists(RexCall call, SqlKind comparison, Scalars scalars) {
        Map<Object, List<RexNode>> groups = new LinkedHashMap<>();
        for (RexNode operand : call.getOperands()) {
            Object key = new Object();
            if (operand instanceof RexCall test && test.isA(comparison)) {
                RexNode value = test.getOperands().get(0);
                RexNode constant = test.getOperands().get(1);
                if (areComparable(value.getType(), constant.getType()) && isConstant(constant)) {
                    key = List.of(value, SqlTypeUtil.isApproximateNumeric(constant.getType()));
                }
            }
            groups.computeIfAbsent(key, any -> new ArrayList<>()).add(operand);
        }
        List<Expression> operands = new ArrayList<>();
        for (List<RexNode> tests : groups.values()) {
            if (tests.size() == 1) {
                operands.add(scalars.translate(tests.get(0)));
            } else {
                Expression found = compared(
                                ((RexCall) tests.get(0)).getOperands().get(0), scalars)
                        .in(tests.stream()
                                .map(test ->
                                        compared(((RexCall) test).getOperands().get(1), scalars))
                                .toList());
                operands.add(comparison == SqlKind.EQUALS ? found : found.not());
            }
        }
        return operands;
    }

    private static boolean isConstant(RexNode node) {
        return RexUtil.removeCast(node) instanceof RexLiteral || node instanceof RexDynamicParam;
    }

    /** Joins the halves, since a chain that grows by one operand at a time is copied each time. */
    private static Expression join(List<Expression> operands, BinaryOperator<Expression> operation) {
        int half = operands.size() / 2;
        return half == 0
                ? operands.get(0)
                : operation.apply(
                        join(operands.subList(0, half), operation),
                        join(operands.subList(half, operands.size()), operation));
    }

    private static @Nullable Expression compare(RexCall call, Scalars scalars, BinaryOperator<Expression> comparison) {
        RexNode left = call.getOperands().get(0);
        RexNode right = call.getOperands().get(1);
        if (!areComparable(left.getType(), right.getType())) {
            return null;
        }
        return comparison.apply(compared(left, scalars), compared(right, scalars));
    }

    /** Whether the engine, comparing what it holds for two types, compares their values. */
    static boolean areComparable(RelDataType a, RelDataType b) {
        if (SqlTypeUtil.isNumeric(a) && SqlTypeUtil.isNumeric(b)) {
            // Calcite compares an exact number with a REAL as a float.
            return !(a.getSqlTypeName() == SqlTypeName.REAL && SqlTypes.isExact(b))
                    && !(b.getSqlTypeName() == SqlTypeName.REAL && SqlTypes.isExact(a));
        }
        SqlTypeFamily family = a.getSqlTypeName().getFamily();
        return (SqlTypes.isDateOrTimestamp(a) && SqlTypes.isDateOrTimestamp(b))
                || a.getSqlTypeName() == b.getSqlTypeName()
                || (family == b.getSqlTypeName().getFamily() && !SqlTypeUtil.isDatetime(a));
    }

    /**
     * An operand of a comparison. It needs no widening, which could overflow and would hide a column from its source; and a parameter is
     * not cut to fit its type, which would make it equal to what it is not.
     */
    static Expression compared(RexNode node, Scalars scalars) {
        if (node instanceof RexDynamicParam parameter
                && parameter.getType().getSqlTypeName() != SqlTypeName.CHAR
                && parameter.getType().getSqlTypeName() != SqlTypeName.REAL) {
            return scalars.bindings().given(parameter);
        } else if (node instanceof RexCall cast && cast.getKind() == SqlKind.CAST) {
            RexNode inner = cast.getOperands().get(0);
            if (SqlTypes.isExact(inner.getType())
                    && SqlTypes.isExact(cast.getType())
                    && (Casts.holdsAll(cast.getType(), inner.getType())
                            || (cast.getType().getPrecision() == Type.MAX_PRECISION
                                    && cast.getType().getScale()
                                            >= inner.getType().getScale()))) {
                return compared(inner, scalars);
            }
        }
        return scalars.translate(node);
    }

    private static Expression search(RexCall call, Scalars scalars) {
        RexNode sought = call.getOperands().get(0);
        RexLiteral argument = (RexLiteral) call.getOperands().get(1);
        Sarg<?> sarg = Objects.requireNonNull(argument.getValueAs(Sarg.class));
        if (!(sarg.isPoints() || sarg.isComplementedPoints()) || !areComparable(sought.getType(), argument.getType())) {
            return scalars.translate(RexUtil.expandSearch(scalars.rex(), null, call));
        }
        List<Expression> points = new ArrayList<>();
        for (Range<?> point : (sarg.isPoints() ? sarg.rangeSet : sarg.rangeSet.complement()).asRanges()) {
            points.add(scalars.translate(
                    scalars.rex().makeLiteral(point.lowerEndpoint(), argument.getType(), true, true)));
        }
        Expression value = compared(sought, scalars);
        Expression found = points.isEmpty() ? value.ne(value) : value.in(points);
        Expression result = sarg.isPoints() ? found : found.not();
        return sarg.nullAs == RexUnknownAs.UNKNOWN ? result : Expressions.coalesce(result, sarg.nullAs.toBoolean());
    }
}
