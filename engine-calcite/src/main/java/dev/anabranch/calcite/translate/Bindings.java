package dev.anabranch.calcite.translate;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Expressions;
import dev.anabranch.expression.Literal;
import dev.anabranch.source.TableSource;
import dev.anabranch.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.DataContext;
import org.apache.calcite.DataContexts;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.runtime.SqlFunctions;
import org.jspecify.annotations.Nullable;

/**
 * What a translation knows of the execution that it is for. Without one it gives a plan that has parameters and serves
 * any execution, unless it {@linkplain #wasExecutionMissed missed} something; with one, parameters become literals.
 */
public final class Bindings {
    private final CalciteFunctions functions;
    private final @Nullable DataContext execution;
    private final Function<RelNode, @Nullable TableSource> inputs;
    private final Map<String, Codec> parameters = new HashMap<>();
    private final Map<String, Type> decimals = new HashMap<>();
    private boolean wasExecutionMissed;

    /**
     * Bindings for one translation.
     *
     * @param inputs the source for a node that Calcite runs, and null for any other */
    public Bindings(
            CalciteFunctions functions,
            @Nullable DataContext execution,
            Function<RelNode, @Nullable TableSource> inputs) {
        this.functions = functions;
        this.execution = execution;
        this.inputs = inputs;
    }

    /** Whether the plan is only good for checking and explaining, because it depends on its execution. */
    public boolean wasExecutionMissed() {
        return wasExecutionMissed;
    }

    /** An execution's values for the parameters of a plan that was translated without it, if their types hold them. */
    public Optional<Map<String, @Nullable Object>> valuesIn(DataContext context, Map<String, Type> wanted) {
        Map<String, @Nullable Object> values = new HashMap<>();
        try {
            wanted.forEach((name, type) -> {
                Object value = Objects.requireNonNull(parameters.get(name)).toEngine(context.get(name));
                values.put(name, new Literal(type, value).value());
            });
            return Optional.of(values);
        } catch (QueryException e) {
            return Optional.empty();
        }
    }

    private static String name(int parameter) {
        return "?" + parameter;
    }

    CalciteFunctions functions() {
        return functions;
    }

    @Nullable
    TableSource input(RelNode node) {
        return inputs.apply(node);
    }

    boolean hasExecution() {
        return execution != null;
    }

    DataContext execution() {
        wasExecutionMissed |= execution == null;
        return execution == null ? DataContexts.EMPTY : execution;
    }

    /** A parameter's value as it was given: of a type of its own, if the parameter's cannot hold it. */
    Expression given(RexDynamicParam parameter) {
        Type type = SqlTypes.toEngine(parameter.getType());
        Codec codec = Codec.of(parameter.getType());
        if (execution == null) {
            parameters.put(name(parameter.getIndex()), codec);
            return Expressions.param(name(parameter.getIndex()), type);
        }
        Object value = codec.toEngine(execution.get(name(parameter.getIndex())));
        try {
            return new Literal(type, value);
        } catch (QueryException e) {
            if (value instanceof Number && type.isNumeric()) {
                return Expressions.lit(value instanceof BigDecimal decimal ? toMostDigits(decimal) : value);
            }
            throw new QueryException(
                    e.category(), "parameter " + (parameter.getIndex() + 1) + ": " + e.getMessage(), e);
        }
    }

    private static BigDecimal toMostDigits(BigDecimal decimal) {
        int room = Type.MAX_PRECISION - Math.max(1, decimal.precision() - decimal.scale());
        return decimal.scale() > room && room >= 0 ? decimal.setScale(room, RoundingMode.HALF_UP) : decimal;
    }

    /** A parameter that is not just compared. The types of what is computed with a decimal have no room for more digits. */
    Expression computedWith(RexDynamicParam parameter) {
        Expression value = given(parameter);
        Type type = SqlTypes.toEngine(parameter.getType());
        if (type.kind() == Type.Kind.DECIMAL) {
            decimals.put(name(parameter.getIndex()), type);
            if (value instanceof Literal literal && !literal.type().equals(type)) {
                throw new QueryException(
                        ErrorCategory.INVALID_VALUE,
                        "parameter " + (parameter.getIndex() + 1) + ": " + literal + " does not fit " + type);
            }
        }
        return value;
    }

    /** Whether the decimal parameters that the plan computes with fit their types, without which it cannot run. */
    public boolean canRun(DataContext context) {
        return decimals.isEmpty() || valuesIn(context, decimals).isPresent();
    }

    /** A number that shapes the plan, such as a limit. */
    BigDecimal number(RexNode node) {
        Object value;
        if (node instanceof RexDynamicParam parameter) {
            value = execution().get(name(parameter.getIndex()));
            value = execution == null ? 1 : value;
        } else if (node instanceof RexLiteral literal && !literal.isNull()) {
            value = literal.getValueAs(BigDecimal.class);
        } else {
            throw QueryException.invalidPlan("the engine needs a constant in place of " + node);
        }
        if (!(value instanceof Number number)) {
            throw new QueryException(ErrorCategory.INVALID_VALUE, node + " must be a number, not " + value);
        }
        return SqlFunctions.toBigDecimal(number);
    }

    /** A limit or an offset. A part of a row counts as a row, as on Calcite's engine. */
    long count(RexNode node) {
        BigDecimal count = number(node);
        if (count.signum() < 0) {
            throw new QueryException(ErrorCategory.INVALID_VALUE, "a number of rows cannot be " + count);
        }
        return count.min(BigDecimal.valueOf(Long.MAX_VALUE))
                .setScale(0, RoundingMode.CEILING)
                .longValue();
    }
}
