package dev.anabranch.calcite.translate;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Expressions;
import dev.anabranch.expression.Literal;
import dev.anabranch.expression.ScalarFunction;
import dev.anabranch.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.fun.SqlTrimFunction;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Translates the functions of text. */
final class TextFunctions {
    private static final ScalarFunction UPPER = changeCase("upper", text -> text.toUpperCase(Locale.ROOT));
    private static final ScalarFunction LOWER = changeCase("lower", text -> text.toLowerCase(Locale.ROOT));

    private TextFunctions() {}

    /** The engine's own functions map one code point to one, where Java's make {@code SS} of {@code ß}. */
    private static ScalarFunction changeCase(String name, UnaryOperator<String> change) {
        return ScalarFunction.named(name, Type.VARCHAR, Type.VARCHAR)
                .deterministic()
                .neverFails()
                .computedBy((in, row, out) -> Codec.writeText(
                        out, 0, change.apply(String.valueOf(in.column(0).get(row)))));
    }

    static @Nullable Expression translate(RexCall call, Scalars scalars) {
        List<RexNode> operands = call.getOperands();
        SqlOperator operator = call.getOperator();
        if (operator.equals(SqlStdOperatorTable.TRIM)) {
            return trim(call, scalars);
        } else if (operands.isEmpty()
                || !SqlTypeUtil.isCharacter(operands.get(0).getType())
                || !operands.stream()
                        .map(RexNode::getType)
                        .allMatch(type -> SqlTypeUtil.isCharacter(type) || SqlTypes.isInteger(type))) {
            return null;
        }
        IntFunction<Expression> at = index -> scalars.operand(call, index);
        if (operator.equals(SqlStdOperatorTable.LIKE)) {
            return like(call, scalars);
        } else if (operator.equals(SqlStdOperatorTable.SUBSTRING)) {
            return substring(call, scalars);
        } else if (operator.equals(SqlStdOperatorTable.CONCAT)) {
            return at.apply(0).append(at.apply(1));
        } else if (operator.equals(SqlLibraryOperators.CONCAT_FUNCTION_WITH_NULL)) {
            return Expressions.concat(
                    at.apply(0),
                    operands.stream().skip(1).map(scalars::translate).toArray());
        } else if (operator.equals(SqlStdOperatorTable.REPLACE)) {
            return scalars.bindings().functions().replacesInAnyCase()
                    ? null
                    : Expressions.replace(at.apply(0), at.apply(1), at.apply(2));
        }
        return switch (operator.getName()) {
            case "UPPER" -> UPPER.call(at.apply(0));
            case "LOWER" -> LOWER.call(at.apply(0));
            case "CHAR_LENGTH", "CHARACTER_LENGTH" ->
                Expressions.length(at.apply(0)).cast(Type.INT);
            case "POSITION" ->
                operands.size() == 2
                        ? Expressions.position(at.apply(0), at.apply(1)).cast(Type.INT)
                        : null;
            case "LEFT" -> Expressions.left(at.apply(0), notNegative(at.apply(1)));
            case "RIGHT" -> Expressions.right(at.apply(0), notNegative(at.apply(1)));
            case "STARTS_WITH", "STARTSWITH" -> Expressions.startsWith(at.apply(0), at.apply(1));
            case "ENDS_WITH", "ENDSWITH" -> Expressions.endsWith(at.apply(0), at.apply(1));
            default -> null;
        };
    }

    private static Expression notNegative(Expression count) {
        return Expressions.when(count.lt(0), 0).otherwise(count);
    }

    private static @Nullable Expression like(RexCall call, Scalars scalars) {
        Expression text = scalars.operand(call, 0);
        Expression pattern = Conditions.compared(call.getOperands().get(1), scalars);
        if (call.getOperands().size() == 2) {
            return text.like(pattern);
        }
        return scalars.operand(call, 2) instanceof Literal literal
                        && literal.value() instanceof String escape
                        && escape.length() == 1
                ? text.like(pattern, escape.charAt(0))
                : null;
    }

    /** In SQL a start below 1 lies before the text, where the engine's would count from the end. */
    private static Expression substring(RexCall call, Scalars scalars) {
        Expression text = scalars.operand(call, 0);
        Expression start = scalars.operand(call, 1);
        Integer knownStart = Literals.intValue(call.getOperands().get(1));
        boolean startsInside = knownStart != null && knownStart >= 1;
        Expression first =
                startsInside ? start : Expressions.when(start.lt(1), 1).otherwise(start);
        if (call.getOperands().size() == 2) {
            return Expressions.substring(text, first);
        }
        Expression length = scalars.operand(call, 2);
        Integer knownLength = Literals.intValue(call.getOperands().get(2));
        Expression part = Expressions.substring(
                text,
                first,
                startsInside
                        ? length
                        : notNegative(length.cast(Type.BIGINT).minus(first).plus(start)));
        return knownLength != null && knownLength >= 0
                ? part
                : Scalars.unless(
                        length.lt(0).and(text.isNotNull()).and(start.isNotNull()),
                        length,
                        ErrorCategory.INVALID_VALUE,
                        "a substring cannot have a negative length",
                        part,
                        Type.VARCHAR);
    }

    private static @Nullable Expression trim(RexCall call, Scalars scalars) {
        if (!(call.getOperands().get(0) instanceof RexLiteral side)
                || !SqlTypeUtil.isCharacter(call.getOperands().get(2).getType())
                || !(scalars.operand(call, 1) instanceof Literal literal)
                || !(literal.value() instanceof String character)
                || character.length() != 1) {
            return null;
        }
        Expression text = scalars.operand(call, 2);
        return switch (Objects.requireNonNull(side.getValueAs(SqlTrimFunction.Flag.class))) {
            case BOTH -> Expressions.trim(text, character);
            case LEADING -> Expressions.ltrim(text, character);
            case TRAILING -> Expressions.rtrim(text, character);
        };
    }
}
