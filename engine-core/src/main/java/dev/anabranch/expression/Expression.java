package dev.anabranch.expression;

import dev.anabranch.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * An immutable scalar expression with SQL's three-valued logic. An operand given as {@code Object} is either another
 * expression or a Java value, which becomes a literal. {@code docs/types.md} gives the result types.
 */
public sealed interface Expression permits ColumnRef, Literal, Parameter, Call, Cast, HostCall {
    /** The direct operands. */
    List<Expression> operands();

    /** The same operation on as many other operands. */
    default Expression withOperands(List<Expression> others) {
        return this;
    }

    /** This with each column, literal and parameter replaced by what the function gives for it. */
    default Expression replaceLeaves(UnaryOperator<Expression> replacement) {
        List<Expression> replaced = new ArrayList<>();
        for (Expression operand : operands()) {
            replaced.add(operand.replaceLeaves(replacement));
        }
        return this instanceof HostCall || !replaced.isEmpty() ? withOperands(replaced) : replacement.apply(this);
    }

    /** Whether this, or any expression within it, passes a test. */
    default boolean anyNode(Predicate<Expression> test) {
        for (Expression operand : operands()) {
            if (operand.anyNode(test)) {
                return true;
            }
        }
        return test.test(this);
    }

    /** Whether a {@link Parameter} occurs in this. */
    default boolean hasParameters() {
        return anyNode(Parameter.class::isInstance);
    }

    /** The names of the columns that this reads. */
    default Set<String> columns() {
        Set<String> names = new LinkedHashSet<>();
        for (Expression operand : operands()) {
            names.addAll(operand.columns());
        }
        return names;
    }

    /** The conditions that this joins with AND, or else just this. */
    default List<Expression> conjuncts() {
        return this instanceof Call call && call.operation() == Operation.AND ? operands() : List.of(this);
    }

    /** This as an output column. */
    default NamedExpression as(String name) {
        return new NamedExpression.Alias(name, this);
    }

    default Expression plus(Object other) {
        return Call.of(Operation.ADD, this, other);
    }

    default Expression minus(Object other) {
        return Call.of(Operation.SUBTRACT, this, other);
    }

    default Expression times(Object other) {
        return Call.of(Operation.MULTIPLY, this, other);
    }

    /** Integers divide toward zero; decimals round half away from zero. */
    default Expression dividedBy(Object other) {
        return Call.of(Operation.DIVIDE, this, other);
    }

    /** The remainder, with the sign of this. */
    default Expression mod(Object other) {
        return Call.of(Operation.REMAINDER, this, other);
    }

    default Expression negate() {
        return Call.of(Operation.NEGATE, this);
    }

    default Expression eq(Object other) {
        return Call.of(Operation.EQUAL, this, other);
    }

    default Expression ne(Object other) {
        return Call.of(Operation.NOT_EQUAL, this, other);
    }

    default Expression lt(Object other) {
        return Call.of(Operation.LESS, this, other);
    }

    default Expression le(Object other) {
        return Call.of(Operation.LESS_OR_EQUAL, this, other);
    }

    default Expression gt(Object other) {
        return Call.of(Operation.GREATER, this, other);
    }

    default Expression ge(Object other) {
        return Call.of(Operation.GREATER_OR_EQUAL, this, other);
    }

    /** Both bounds are included. */
    default Expression between(Object low, Object high) {
        return ge(low).and(le(high));
    }

    /** True if this equals a candidate, or else NULL if this or a candidate is NULL. False if there are none. */
    default Expression in(Object... candidates) {
        return in(Arrays.asList(candidates));
    }

    /** Like {@link #in(Object...)}. The time per row does not grow with the number of literals. */
    default Expression in(Collection<?> candidates) {
        return Call.in(this, candidates);
    }

    /** The opposite of {@link #in(Object...)}, so never true if a candidate is NULL. */
    default Expression notIn(Object... candidates) {
        return in(candidates).not();
    }

    default Expression notIn(Collection<?> candidates) {
        return in(candidates).not();
    }

    /** Whether all of this text matches a pattern, in which {@code %} is any text and {@code _} one code point. */
    default Expression like(Object pattern) {
        return Call.of(Operation.LIKE, this, pattern);
    }

    /** The same, where the character after {@code escape} stands for itself. */
    default Expression like(Object pattern, char escape) {
        return Call.of(Operation.LIKE, this, pattern, String.valueOf(escape));
    }

    default Expression notLike(Object pattern) {
        return like(pattern).not();
    }

    default Expression notLike(Object pattern, char escape) {
        return like(pattern, escape).not();
    }

    /** Like {@link #ne}, but NULL counts as a value, so the result is never NULL. */
    default Expression isDistinctFrom(Object other) {
        return Call.of(Operation.IS_DISTINCT_FROM, this, other);
    }

    default Expression isNotDistinctFrom(Object other) {
        return isDistinctFrom(other).not();
    }

    /** SQL's {@code ||}: this text and then the other, or NULL if either is. */
    default Expression append(Object other) {
        return Call.of(Operation.APPEND, this, other);
    }

    /** The other condition raises no error for a row where this one is false. */
    default Expression and(Expression other) {
        return Call.of(Operation.AND, this, other);
    }

    /** The other condition raises no error for a row where this one is true. */
    default Expression or(Expression other) {
        return Call.of(Operation.OR, this, other);
    }

    default Expression not() {
        return Call.of(Operation.NOT, this);
    }

    default Expression isNull() {
        return Call.of(Operation.IS_NULL, this);
    }

    default Expression isNotNull() {
        return isNull().not();
    }

    default Expression cast(Type type) {
        return new Cast(this, type);
    }
}
