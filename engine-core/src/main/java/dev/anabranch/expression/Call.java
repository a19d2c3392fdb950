package dev.anabranch.expression;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An operation applied to operands. */
public final class Call implements Expression {
    private final Operation operation;
    private final List<Expression> operands;
    private final Extent extent;

    private Call(Operation operation, List<Expression> operands) {
        this.operation = operation;
        this.operands = operands;
        extent = Extent.above(operands, operation);
    }

    static Call of(Operation operation, Object... operands) {
        return new Call(
                operation,
                Arrays.stream(operands).map(Expressions::toExpression).toList());
    }

    static boolean continuesChain(@Nullable Operation operation, Expression operand) {
        return (operation == Operation.AND || operation == Operation.OR)
                && operand instanceof Call call
                && call.operation == operation;
    }

    public Operation operation() {
        return operation;
    }

    /** The operands. A chain of ANDs or of ORs, however it is nested, comes as one list. */
    @Override
    public List<Expression> operands() {
        List<Expression> flat = new ArrayList<>();
        Deque<Expression> pending = new ArrayDeque<>(operands);
        while (!pending.isEmpty()) {
            Expression next = pending.removeFirst();
            if (continuesChain(operation, next)) {
                List<Expression> inner = ((Call) next).operands;
                for (int i = inner.size() - 1; i >= 0; i--) {
                    pending.addFirst(inner.get(i));
                }
            } else {
                flat.add(next);
            }
        }
        return Collections.unmodifiableList(flat);
    }

    Extent extent() {
        return extent;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Call call
                && operation == call.operation
                && operands().equals(call.operands());
    }

    @Override
    public int hashCode() {
        return 31 * operation.hashCode() + operands().hashCode();
    }

    @Override
    public String toString() {
        List<String> parts = new ArrayList<>();
        for (Expression operand : operands()) {
            parts.add(needsParentheses(operand) ? "(" + operand + ")" : operand.toString());
        }
        if (operation.infix() != null) {
            return String.join(" " + operation.infix() + " ", parts);
        }
        return switch (operation) {
            case NEGATE -> "-" + parts.get(0);
            case NOT -> "NOT " + parts.get(0);
            case IS_NULL -> parts.get(0) + " IS NULL";
            case CASE -> describeCase(parts);
            default -> operation + "(" + String.join(", ", parts) + ")";
        };
    }

    private boolean needsParentheses(Expression operand) {
        if (!(operand instanceof Call call)) {
            // Two minus signs in a row would read as a comment.
            return operation == Operation.NEGATE && operand instanceof Literal;
        }
        return switch (operation) {
            case AND, OR -> call.operation == Operation.AND || call.operation == Operation.OR;
            case NEGATE, NOT, IS_NULL -> true;
            default -> operation.infix() != null && call.operation != Operation.COALESCE;
        };
    }

    private static String describeCase(List<String> parts) {
        StringBuilder text = new StringBuilder("CASE");
        for (int i = 0; i < parts.size(); i++) {
            text.append(i % 2 == 1 ? " THEN " : i == parts.size() - 1 ? " ELSE " : " WHEN ")
                    .append(parts.get(i));
        }
        return text.append(" END").toString();
    }
}
