package dev.anabranch.calcite.translate;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Expressions;
import dev.anabranch.expression.Literal;
import dev.anabranch.expression.ScalarFunction;
import dev.anabranch.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.runtime.SqlFunctions;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Translates casts, which in Calcite cut numbers toward zero, and cut or pad text to its length. */
final class Casts {
    private Casts() {}

    static @Nullable Expression translate(RexCall call, Scalars scalars) {
        RexNode operand = call.getOperands().get(0);
        RelDataType from = operand.getType();
        RelDataType to = call.getType();
        Type type = SqlTypes.toEngine(to);
        if (call.getOperands().size() > 1) {
            return null;
        } else if (RexLiteral.isNullLiteral(operand) || from.getSqlTypeName() == SqlTypeName.NULL) {
            return Expressions.nullOf(type);
        } else if (SqlTypes.isExact(from) && SqlTypes.isExact(to)) {
            return toExact(scalars.translate(operand), from, to, scalars.rounding());
        } else if (SqlTypeUtil.isNumeric(from) && SqlTypes.isDouble(to)) {
            return scalars.translateAs(operand, to);
        } else if (SqlTypes.isDouble(from) && SqlTypes.isInteger(to) && scalars.rounding() == RoundingMode.DOWN) {
            return narrow(Expressions.truncate(scalars.translate(operand)), Type.DOUBLE, to);
        } else if (SqlTypeUtil.isCharacter(from) && SqlTypeUtil.isCharacter(to)) {
            boolean fits = SqlTypeUtil.comparePrecision(from.getPrecision(), to.getPrecision()) <= 0;
            boolean staysFull = from.getSqlTypeName() == SqlTypeName.CHAR && from.getPrecision() >= to.getPrecision();
            return toLength(scalars.translate(operand), to, !fits, !staysFull);
        } else if ((SqlTypes.isInteger(from) || from.getSqlTypeName() == SqlTypeName.DATE)
                && SqlTypeUtil.isCharacter(to)) {
            return toLength(scalars.translate(operand).cast(Type.VARCHAR), to, true, true);
        } else if (SqlTypes.isDateOrTimestamp(from) && SqlTypes.isDateOrTimestamp(to)) {
            return scalars.translateAs(operand, to);
        }
        boolean isSame = from.getSqlTypeName() == to.getSqlTypeName() && from.getPrecision() == to.getPrecision();
        boolean isSameUnit = SqlTypeUtil.isInterval(from)
                && SqlTypeUtil.isInterval(to)
                && from.getFamily().equals(to.getFamily());
        return isSame || isSameUnit ? scalars.translate(operand) : null;
    }

    /** Null if the type system rounds in a way that the engine does not. */
    private static @Nullable Expression toExact(Expression value, RelDataType from, RelDataType to, RoundingMode mode) {
        Type source = SqlTypes.toEngine(from);
        Type target = SqlTypes.toEngine(to);
        if (holdsAll(to, from)) {
            return widen(value, source, target);
        } else if (source.scale() <= target.scale() || mode == RoundingMode.HALF_UP) {
            return narrow(value, source, to);
        }
        return mode == RoundingMode.DOWN ? narrow(Expressions.truncate(value, target.scale()), source, to) : null;
    }

    /** Whether one exact type has every value of another. */
    static boolean holdsAll(RelDataType wide, RelDataType narrow) {
        Type a = SqlTypes.toEngine(wide);
        Type b = SqlTypes.toEngine(narrow);
        int room = wholeDigits(wide) - wholeDigits(narrow);
        return a.scale() >= b.scale() && (room > 0 || (room == 0 && (!a.isInteger() || b.isInteger())));
    }

    private static int wholeDigits(RelDataType exact) {
        Type type = SqlTypes.toEngine(exact);
        return switch (exact.getSqlTypeName()) {
            case TINYINT -> 3;
            case SMALLINT -> 5;
            default -> type.precision() - type.scale();
        };
    }

    static Expression widen(Expression value, Type from, Type to) {
        if (from.equals(to)) {
            return value;
        }
        if (value instanceof Literal literal && literal.value() instanceof Number number) {
            BigDecimal exact = from.isExact() ? SqlFunctions.toBigDecimal(number) : null;
            if (to.isDouble()) {
                return Expressions.lit(number.doubleValue());
            } else if (exact != null
                    && from.scale() <= to.scale()
                    && exact.precision() - exact.scale() < to.precision() - to.scale()) {
                return new Literal(to, to.isInteger() ? (Object) exact.longValueExact() : exact);
            }
        }
        return value.cast(to);
    }

    /** A number in a type that may be too small for it, which is an error also for types that the engine holds as INT. */
    static Expression narrow(Expression value, Type from, RelDataType to) {
        Expression held = widen(value, from, SqlTypes.toEngine(to));
        int most = switch (to.getSqlTypeName()) {
            case TINYINT -> Byte.MAX_VALUE;
            case SMALLINT -> Short.MAX_VALUE;
            default -> 0;
        };
        if (most == 0) {
            return held;
        }
        return ScalarFunction.named(to.getSqlTypeName().getName(), Type.INT, Type.INT)
                .deterministic()
                .computedBy((in, row, out) -> {
                    long number = in.column(0).getLong(row);
                    if (number > most || number < -most - 1L) {
                        throw new QueryException(ErrorCategory.OVERFLOW, number + " does not fit " + to);
                    }
                    out.setLong(0, number);
                })
                .call(held);
    }

    /** A parameter's value, as given, in the parameter's type. */
    static Expression ofParameter(Expression given, RelDataType declared) {
        Type type = SqlTypes.toEngine(declared);
        if (SqlTypeUtil.isCharacter(declared)) {
            return toLength(given, declared, true, true);
        } else if (declared.getSqlTypeName() == SqlTypeName.REAL) {
            return toFloat(given);
        }
        Type from = given instanceof Literal literal ? literal.type() : type;
        return narrow(type.isInteger() && !from.isInteger() ? Expressions.truncate(given) : given, from, declared);
    }

    /** The nearest value of a REAL. */
    static Expression toFloat(Expression number) {
        return ScalarFunction.named("REAL", Type.DOUBLE, Type.DOUBLE)
                .deterministic()
                .neverFails()
                .computedBy(
                        (in, row, out) -> out.setDouble(0, (float) in.column(0).getDouble(row)))
                .call(number);
    }

    private static Expression toLength(Expression text, RelDataType to, boolean mayBeLonger, boolean mayBeShorter) {
        int length = to.getPrecision();
        if (length == RelDataType.PRECISION_NOT_SPECIFIED) {
            return text;
        } else if (to.getSqlTypeName() == SqlTypeName.CHAR && mayBeShorter) {
            return Expressions.left(text.append(" ".repeat(length)), length);
        }
        return mayBeLonger ? Expressions.left(text, length) : text;
    }
}
