package dev.anabranch.calcite.translate;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Expressions;
import dev.anabranch.expression.ScalarFunction;
import dev.anabranch.type.Type;
import java.math.RoundingMode;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlUserDefinedFunction;
import org.jspecify.annotations.Nullable;

/**
 * Translates the expressions over one row. Each result has exactly the type that {@link SqlTypes} gives for Calcite's.
 * A family of functions answers null for a call that the engine would not compute as Calcite does, and {@link
 * CalciteFunctions} gets that call.
 */
final class Scalars {
    private final List<String> columns;
    private final Bindings bindings;

    Scalars(List<String> columns, Bindings bindings) {
        this.columns = columns;
        this.bindings = bindings;
    }

    Bindings bindings() {
        return bindings;
    }

    RexBuilder rex() {
        return bindings.functions().rex();
    }

    RoundingMode rounding() {
        return rex().getTypeFactory().getTypeSystem().roundingMode();
    }

    Expression translate(RexNode node) {
        if (node instanceof RexInputRef field) {
            Codec.of(field.getType());
            return Expressions.col(columns.get(field.getIndex()));
        } else if (node instanceof RexLiteral literal) {
            return Literals.translate(literal);
        } else if (node instanceof RexDynamicParam parameter) {
            return Casts.ofParameter(bindings.computedWith(parameter), parameter.getType());
        } else if (!(node instanceof RexCall) || node instanceof RexOver || node instanceof RexSubQuery) {
            throw QueryException.invalidPlan("the engine cannot compute " + node);
        }
        RexCall call = (RexCall) node;
        Expression own = call.getOperator() instanceof SqlUserDefinedFunction ? null : translateOwn(call);
        return own != null ? own : bindings.functions().translate(call, this);
    }

    Expression operand(RexCall call, int index) {
        return translate(call.getOperands().get(index));
    }

    /** A node's value in the type of a column or result that it goes to, which Calcite may have made wider. */
    Expression translateAs(RexNode node, RelDataType target) {
        Type type = SqlTypes.toEngine(target);
        if (node.getType().getSqlTypeName() == SqlTypeName.NULL) {
            return Expressions.nullOf(type);
        }
        return Casts.widen(translate(node), SqlTypes.toEngine(node.getType()), type);
    }

    private @Nullable Expression translateOwn(RexCall call) {
        return switch (call.getKind()) {
            case CAST -> Casts.translate(call, this);
            case CASE -> choose(call);
            case COALESCE -> {
                List<Expression> all = call.getOperands().stream()
                        .map(operand -> translateAs(operand, call.getType()))
                        .toList();
                yield Expressions.coalesce(
                        all.get(0), all.subList(1, all.size()).toArray());
            }
            default -> {
                Expression result = Conditions.translate(call, this);
                result = result != null ? result : TimeFunctions.translate(call, this);
                result = result != null ? result : NumberFunctions.translate(call, this);
                yield result != null ? result : TextFunctions.translate(call, this);
            }
        };
    }

    private Expression choose(RexCall call) {
        List<RexNode> operands = call.getOperands();
        RelDataType type = call.getType();
        Expressions.CaseBuilder arms = Expressions.when(operand(call, 0), translateAs(operands.get(1), type));
        for (int i = 2; i + 1 < operands.size(); i += 2) {
            arms.when(operand(call, i), translateAs(operands.get(i + 1), type));
        }
        return arms.otherwise(translateAs(operands.getLast(), type));
    }

    /** The value, but an error that names the culprit for a row where the condition is true. */
    static Expression unless(
            Expression isWrong,
            Expression culprit,
            ErrorCategory category,
            String problem,
            Expression value,
            Type type) {
        ScalarFunction refusal = ScalarFunction.named("refuse", type, Type.VARCHAR)
                .computedBy((in, row, out) -> {
                    throw new QueryException(
                            category, problem + ": " + in.column(0).get(row));
                });
        return Expressions.when(isWrong, refusal.call(culprit.cast(Type.VARCHAR)))
                .otherwise(value);
    }
}
