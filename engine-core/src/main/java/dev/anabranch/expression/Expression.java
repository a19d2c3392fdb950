package dev.anabranch.expression;

import dev.anabranch.type.Type;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * An immutable scalar expression with SQL's three-valued logic. An operand given as {@code Object} is either another
 * expression or a Java value, which becomes a literal. {@code docs/types.md} gives the result types.
 */
public sealed interface Expression permits ColumnRef, Literal, Call, Cast {
    /** The direct operands. */
    List<Expression> operands();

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
