package dev.anabranch.expression;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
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

    /** Constants form one set. Any other candidate is compared in turn. */
    static Expression in(Expression value, Collection<?> candidates) {
        List<Expression> set = new ArrayList<>(List.of(value));
        List<Expression> tests = new ArrayList<>();
        for (Object candidate : candidates) {
            Expression operand = Expressions.toExpression(candidate);
            if (operand instanceof Literal || operand instanceof Parameter) {
                set.add(operand);
            } else {
                tests.add(value.eq(operand));
            }
        }
        if (set.size() > 1 || tests.isEmpty()) {
            tests.add(0, of(Operation.IN, set.toArray()));
        }
        return tests.size() == 1 ? tests.get(0) : of(Operation.OR, tests.toArray());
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

    @Override
    public Expression withOperands(List<Expression> others) {
        return operation == Operation.IN
                ? in(others.get(0), others.subList(1, others.size()))
                : new Call(operation, List.copyOf(others));
    }

    Extent extent() {
        return extent;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return Structure.equal(this, other);
    }

    @Override
    public int hashCode() {
        return Structure.hash(this);
    }

    @Override
    public String toString() {
        List<String> parts = new ArrayList<>();
        for (Expression operand : operands()) {
            String text = operand.toString();
            parts.add(needsParentheses(operand) ? "(" + text + ")" : text);
        }
        if (operation.infix() != null) {
            return String.join(" " + operation.infix() + " ", parts);
        }
        return switch (operation) {
            case NEGATE -> "-" + parts.get(0);
            case NOT -> "NOT " + parts.get(0);
            case IS_NULL -> parts.get(0) + " IS NULL";
            case CASE -> describeCase(parts);
            case IN -> parts.get(0) + " IN (" + String.join(", ", parts.subList(1, parts.size())) + ")";
            case LIKE -> parts.get(0) + " LIKE " + String.join(" ESCAPE ", parts.subList(1, parts.size()));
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
            case CASE -> false;
            default -> isOperator() && call.isOperator();
        };
    }

    /** Whether it is written with symbols or keywords, rather than as a name with arguments. */
    private boolean isOperator() {
        return switch (operation) {
            case NEGATE, NOT, IS_NULL, IN, LIKE, CASE -> true;
            default -> operation.infix() != null;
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
