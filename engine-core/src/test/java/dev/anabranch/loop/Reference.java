package dev.anabranch.loop;

import static dev.anabranch.testing.RandomValues.exact;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.expression.Call;
import dev.anabranch.expression.ColumnRef;
import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Literal;
import dev.anabranch.expression.Operation;
import dev.anabranch.term.Binder;
import dev.anabranch.testing.RandomForms;
import dev.anabranch.testing.RandomValues;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Evaluates expressions one row at a time on Java objects, as the manual describes them. It takes only the result
 * types from the engine. It notes every error that a row reaches, since the engine may raise any of them.
 */
final class Reference {
    static final Object FAILED = new Object();

    private final Schema schema;
    private final IdentityHashMap<Expression, Type> types = new IdentityHashMap<>();
    private final Set<ErrorCategory> errors = new HashSet<>();

    Reference(Schema schema) {
        this.schema = schema;
    }

    /** The errors reached since the last call. */
    Set<ErrorCategory> takeErrors() {
        Set<ErrorCategory> taken = Set.copyOf(errors);
        errors.clear();
        return taken;
    }

    /** A filter drops a row at the first part that is not true. */
    boolean passes(Expression condition, List<Object> row) {
        return condition.conjuncts().stream().allMatch(part -> Objects.equals(evaluate(part, row), true));
    }

    Object evaluate(Expression expression, List<Object> row) {
        if (expression instanceof ColumnRef column) {
            return row.get(schema.indexOf(column.name()));
        } else if (expression instanceof Literal literal) {
            return literal.value();
        }
        Type type = types.computeIfAbsent(
                expression, each -> Binder.bind(each, schema).type());
        List<Expression> operands = expression.operands();
        if (!(expression instanceof Call call)) {
            return convert(evaluate(operands.get(0), row), type);
        }
        return switch (call.operation()) {
            case AND -> junction(operands, row, false);
            case OR -> junction(operands, row, true);
            case CASE -> convert(choose(operands, row), type);
            case COALESCE ->
                convert(
                        operands.stream()
                                .map(each -> evaluate(each, row))
                                .filter(Objects::nonNull)
                                .findFirst()
                                .orElse(null),
                        type);
            case ADD,
                    SUBTRACT,
                    MULTIPLY,
                    DIVIDE,
                    REMAINDER,
                    NEGATE,
                    NOT,
                    IS_NULL,
                    EQUAL,
                    NOT_EQUAL,
                    LESS,
                    LESS_OR_EQUAL,
                    GREATER,
                    GREATER_OR_EQUAL ->
                strict(
                        call.operation(),
                        type,
                        operands.stream().map(each -> evaluate(each, row)).toList());
            case IN -> operands.size() == 1 ? false : in(operands, row);
            default ->
                new ReferenceFunctions(this)
                        .apply(
                                call.operation(),
                                type,
                                operands.stream()
                                        .map(each -> evaluate(each, row))
                                        .toList());
        };
    }

    private Object in(List<Expression> operands, List<Object> row) {
        boolean inDoubles = operands.stream()
                .anyMatch(each -> Binder.bind(each, schema).type().isDouble());
        List<Object> values = operands.stream()
                .map(each -> evaluate(each, row))
                .map(each -> inDoubles ? convert(each, Type.DOUBLE) : each)
                .toList();
        Object value = values.get(0);
        if (value == null || FAILED.equals(value)) {
            return value;
        }
        boolean found =
                values.stream().skip(1).anyMatch(each -> each != null && RandomValues.compare(value, each) == 0);
        return (found || values.stream().allMatch(Objects::nonNull)) ? found : null;
    }

    private Object junction(List<Expression> operands, List<Object> row, boolean decider) {
        Object answer = !decider;
        for (Expression operand : operands) {
            Object value = evaluate(operand, row);
            if (value == null) {
                answer = null;
            } else if (!value.equals(!decider)) {
                return value;
            }
        }
        return answer;
    }

    private Object choose(List<Expression> operands, List<Object> row) {
        for (int i = 0; i + 1 < operands.size(); i += 2) {
            Object condition = evaluate(operands.get(i), row);
            if (FAILED.equals(condition)) {
                return FAILED;
            } else if (Objects.equals(condition, true)) {
                return evaluate(operands.get(i + 1), row);
            }
        }
        return operands.size() % 2 == 1 ? evaluate(operands.getLast(), row) : null;
    }

    private Object strict(Operation operation, Type type, List<Object> values) {
        Object a = values.get(0);
        Object b = values.getLast();
        if (type.kind() == Type.Kind.DECIMAL
                && Set.of(Operation.ADD, Operation.SUBTRACT, Operation.REMAINDER)
                        .contains(operation)) {
            a = convert(a, Type.decimal(38, type.scale()));
            b = convert(b, Type.decimal(38, type.scale()));
        }
        if (FAILED.equals(a) || FAILED.equals(b)) {
            return FAILED;
        } else if (operation == Operation.IS_NULL) {
            return a == null;
        } else if (a == null || b == null) {
            return null;
        }
        return switch (operation) {
            case NOT -> !(Boolean) a;
            case EQUAL -> RandomValues.compare(a, b) == 0;
            case NOT_EQUAL -> RandomValues.compare(a, b) != 0;
            case LESS -> RandomValues.compare(a, b) < 0;
            case LESS_OR_EQUAL -> RandomValues.compare(a, b) <= 0;
            case GREATER -> RandomValues.compare(a, b) > 0;
            case GREATER_OR_EQUAL -> RandomValues.compare(a, b) >= 0;
            default ->
                type.isDouble()
                        ? onDoubles(operation, ((Number) a).doubleValue(), ((Number) b).doubleValue())
                        : onExact(operation, type, number(a), number(b));
        };
    }

    private static BigDecimal number(Object value) {
        return exact(value instanceof LocalDate date ? date.toEpochDay() : value);
    }

    private Object onDoubles(Operation operation, double a, double b) {
        return switch (operation) {
            case NEGATE -> -a;
            case ADD -> a + b;
            case SUBTRACT -> a - b;
            case MULTIPLY -> a * b;
            default -> b == 0 ? fail(ErrorCategory.DIVISION_BY_ZERO) : operation == Operation.DIVIDE ? a / b : a % b;
        };
    }

    private Object onExact(Operation operation, Type type, BigDecimal a, BigDecimal b) {
        if (b.signum() == 0 && (operation == Operation.DIVIDE || operation == Operation.REMAINDER)) {
            return fail(ErrorCategory.DIVISION_BY_ZERO);
        }
        BigDecimal result = switch (operation) {
            case NEGATE -> a.negate();
            case ADD -> a.add(b);
            case SUBTRACT -> a.subtract(b);
            case MULTIPLY -> a.multiply(b);
            case DIVIDE -> a.divide(b, type.scale(), type.isInteger() ? RoundingMode.DOWN : RoundingMode.HALF_UP);
            default -> a.remainder(b);
        };
        return fit(result.setScale(type.scale(), RoundingMode.UNNECESSARY), type);
    }

    Object convert(Object value, Type type) {
        if (value == null || FAILED.equals(value)) {
            return value;
        } else if (type.equals(Type.BOOLEAN) && value instanceof Number number) {
            return number.longValue() != 0;
        } else if (type.isInteger() && value instanceof Boolean truth) {
            return convert(truth ? 1 : 0, type);
        } else if (type.isDouble()) {
            return ((Number) value).doubleValue();
        } else if (value instanceof Double number) {
            return Double.isFinite(number) ? convert(new BigDecimal(number), type) : fail(ErrorCategory.OVERFLOW);
        } else if (type.isExact()) {
            return fit(exact(value).setScale(type.scale(), RoundingMode.HALF_UP), type);
        } else if (type.equals(Type.DATE)) {
            return RandomValues.time(value).toLocalDate();
        } else if (type.equals(Type.TIMESTAMP)) {
            LocalDateTime time = RandomValues.time(value);
            return RandomForms.digits(time).bitLength() < 64 ? time : fail(ErrorCategory.OVERFLOW);
        }
        return value;
    }

    Object fit(BigDecimal value, Type type) {
        int bits = value.unscaledValue().bitLength();
        return switch (type.kind()) {
            case INT -> bits < 32 ? value.intValueExact() : fail(ErrorCategory.OVERFLOW);
            case BIGINT -> bits < 64 ? value.longValueExact() : fail(ErrorCategory.OVERFLOW);
            case DATE -> bits < 32 ? LocalDate.ofEpochDay(value.longValueExact()) : fail(ErrorCategory.OVERFLOW);
            default -> value.precision() <= type.precision() ? value : fail(ErrorCategory.OVERFLOW);
        };
    }

    Object fail(ErrorCategory category) {
        errors.add(category);
        return FAILED;
    }
}
