package dev.anabranch.calcite.translate;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Expressions;
import dev.anabranch.expression.Literal;
import dev.anabranch.expression.Operation;
import dev.anabranch.expression.ScalarFunction;
import dev.anabranch.type.JavaValues;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Translates arithmetic and the functions of numbers. */
final class NumberFunctions {
    private NumberFunctions() {}

    static @Nullable Expression translate(RexCall call, Scalars scalars) {
        RelDataType result = call.getType();
        List<RexNode> operands = call.getOperands();
        if (operands.isEmpty()
                || !SqlTypes.isPlainNumber(result)
                || !operands.stream().allMatch(operand -> SqlTypes.isPlainNumber(operand.getType()))) {
            return null;
        }
        return switch (call.getKind()) {
            case PLUS, CHECKED_PLUS -> arithmetic(Operation.ADD, call, scalars);
            case MINUS, CHECKED_MINUS -> arithmetic(Operation.SUBTRACT, call, scalars);
            case TIMES, CHECKED_TIMES -> arithmetic(Operation.MULTIPLY, call, scalars);
            case DIVIDE, CHECKED_DIVIDE ->
                call.getOperator().equals(SqlStdOperatorTable.DIVIDE_INTEGER) && !SqlTypes.isInteger(result)
                        ? null
                        : divide(
                                scalars.operand(call, 0),
                                typeOf(call, 0),
                                scalars.operand(call, 1),
                                typeOf(call, 1),
                                result);
            case MOD -> SqlTypes.isDouble(result) ? null : arithmetic(Operation.REMAINDER, call, scalars);
            case PLUS_PREFIX -> scalars.translateAs(operands.get(0), result);
            case MINUS_PREFIX, CHECKED_MINUS_PREFIX -> ofOne(call, scalars, Expression::negate);
            case FLOOR -> operands.size() == 1 ? ofOne(call, scalars, Expressions::floor) : null;
            case CEIL -> operands.size() == 1 ? ofOne(call, scalars, Expressions::ceil) : null;
            default -> named(call, scalars);
        };
    }

    private static @Nullable Expression named(RexCall call, Scalars scalars) {
        boolean isExact = SqlTypes.isExact(call.getType());
        Integer digits = call.getOperands().size() == 1
                ? Integer.valueOf(0)
                : Literals.intValue(call.getOperands().get(1));
        return switch (call.getOperator().getName()) {
            case "ABS" -> ofOne(call, scalars, Expressions::abs);
            case "SIGN" ->
                isExact
                        ? Casts.widen(
                                Expressions.sign(scalars.operand(call, 0)), Type.INT, SqlTypes.toEngine(call.getType()))
                        : null;
            // Calcite rounds a double by its decimal digits, and the engine by its binary value.
            case "ROUND" -> isExact && digits != null ? ofOne(call, scalars, x -> Expressions.round(x, digits)) : null;
            case "TRUNCATE" ->
                isExact && digits != null ? ofOne(call, scalars, x -> Expressions.truncate(x, digits)) : null;
            case "POWER" -> isExact ? null : Expressions.power(scalars.operand(call, 0), scalars.operand(call, 1));
            case "SQRT" -> Expressions.sqrt(scalars.operand(call, 0));
            case "EXP" -> Expressions.exp(scalars.operand(call, 0));
            case "LN" -> {
                Expression x = scalars.operand(call, 0);
                yield Scalars.unless(
                        x.le(0),
                        x,
                        ErrorCategory.INVALID_VALUE,
                        "only a positive number has a logarithm",
                        Expressions.ln(x),
                        Type.DOUBLE);
            }
            default -> null;
        };
    }

    private static Type typeOf(RexCall call, int operand) {
        return SqlTypes.toEngine(call.getOperands().get(operand).getType());
    }

    /** A function whose result may need the room of its declared type, and may have fewer digits after the point. */
    private static Expression ofOne(RexCall call, Scalars scalars, UnaryOperator<Expression> function) {
        Type from = typeOf(call, 0);
        Expression value = scalars.operand(call, 0);
        if (from.kind() != Type.Kind.DECIMAL) {
            return Casts.narrow(function.apply(value), from, call.getType());
        }
        Type roomy = Type.decimal(Math.min(Type.MAX_PRECISION, from.precision() + 1), from.scale());
        return function.apply(value.cast(roomy)).cast(SqlTypes.toEngine(call.getType()));
    }

    private static @Nullable Expression arithmetic(Operation operation, RexCall call, Scalars scalars) {
        Type a = typeOf(call, 0);
        Type b = typeOf(call, 1);
        Type declared = SqlTypes.toEngine(call.getType());
        Type common = a.commonWith(b).orElseThrow();
        if (common.kind() == Type.Kind.DECIMAL) {
            int scale = operation == Operation.MULTIPLY ? a.scale() + b.scale() : common.scale();
            if (scale > declared.scale() && !declared.isDouble()) {
                return null;
            }
            int digits = operation == Operation.MULTIPLY
                    ? a.precision() + b.precision()
                    : common.precision() + (operation == Operation.REMAINDER ? 0 : 1);
            common = Type.decimal(Math.min(Type.MAX_PRECISION, digits), scale);
        }
        Expression left = scalars.operand(call, 0);
        if (common.equals(Type.INT) && declared.equals(Type.BIGINT)) {
            left = Casts.widen(left, a, declared);
            common = declared;
        }
        Expression right = scalars.operand(call, 1);
        Expression result = switch (operation) {
            case ADD -> left.plus(right);
            case SUBTRACT -> left.minus(right);
            case MULTIPLY -> left.times(right);
            default -> left.mod(right);
        };
        return Casts.narrow(result, common, call.getType());
    }

    /** A quotient of integers is cut, one of decimals is rounded to its type, and one of doubles may be infinite. */
    static Expression divide(Expression dividend, Type a, Expression divisor, Type b, RelDataType result) {
        Type type = SqlTypes.toEngine(result);
        if (type.isDouble()) {
            boolean isSafe = divisor instanceof Literal literal
                    && literal.value() instanceof Number number
                    && number.doubleValue() != 0;
            return isSafe
                    ? Casts.widen(dividend, a, type).dividedBy(divisor)
                    : ScalarFunction.named("divide", type, type, type)
                            .deterministic()
                            .neverFails()
                            .computedBy((in, row, out) -> out.setDouble(
                                    0,
                                    in.column(0).getDouble(row) / in.column(1).getDouble(row)))
                            .call(dividend, divisor);
        } else if (a.isInteger() && b.isInteger() && type.isInteger()) {
            return Casts.narrow(dividend.dividedBy(divisor), a.commonWith(b).orElseThrow(), result);
        }
        // The engine's quotient has the larger scale of its operands, and at least 6.
        int digits = a.precision() - a.scale() + type.scale();
        if (type.scale() >= Math.max(6, Math.max(a.scale(), b.scale())) && digits <= Type.MAX_PRECISION) {
            return Casts.widen(
                    Casts.widen(dividend, a, Type.decimal(digits, type.scale())).dividedBy(divisor),
                    Type.decimal(Type.MAX_PRECISION, type.scale()),
                    type);
        }
        Type wide = Type.decimal(Type.MAX_PRECISION, type.scale());
        RoundingMode rounding = type.isInteger() ? RoundingMode.DOWN : RoundingMode.HALF_UP;
        ScalarFunction exact = ScalarFunction.named("divide", wide, a, b)
                .deterministic()
                .computedBy((in, row, out) -> {
                    BigDecimal by = decimalAt(in.column(1), row);
                    if (by.signum() == 0) {
                        throw new QueryException(ErrorCategory.DIVISION_BY_ZERO, "division by zero");
                    }
                    BigDecimal quotient = decimalAt(in.column(0), row).divide(by, wide.scale(), rounding);
                    if (quotient.precision() > wide.precision()) {
                        throw new QueryException(ErrorCategory.OVERFLOW, quotient + " does not fit " + result);
                    }
                    out.set(0, quotient);
                });
        return Casts.narrow(exact.call(dividend, divisor), wide, result);
    }

    private static BigDecimal decimalAt(Vector exact, int row) {
        return JavaValues.toDecimal(exact.type(), exact.getHigh(row), exact.getLong(row));
    }
}
