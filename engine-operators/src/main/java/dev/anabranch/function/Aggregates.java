package dev.anabranch.function;

import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Expressions;

/** The aggregate functions, of a column or of any expression. Meant for static import. */
public final class Aggregates {
    private Aggregates() {}

    /** The number of rows. */
    public static Aggregate count() {
        return Aggregate.of(Aggregate.Kind.COUNT, null);
    }

    /** The number of values that are not NULL. */
    public static Aggregate count(Expression value) {
        return Aggregate.of(Aggregate.Kind.COUNT, value);
    }

    public static Aggregate count(String column) {
        return count(Expressions.col(column));
    }

    /** An exact sum overflows only if its final total does. */
    public static Aggregate sum(Expression value) {
        return Aggregate.of(Aggregate.Kind.SUM, value);
    }

    public static Aggregate sum(String column) {
        return sum(Expressions.col(column));
    }

    public static Aggregate avg(Expression value) {
        return Aggregate.of(Aggregate.Kind.AVG, value);
    }

    public static Aggregate avg(String column) {
        return avg(Expressions.col(column));
    }

    public static Aggregate min(Expression value) {
        return Aggregate.of(Aggregate.Kind.MIN, value);
    }

    public static Aggregate min(String column) {
        return min(Expressions.col(column));
    }

    public static Aggregate max(Expression value) {
        return Aggregate.of(Aggregate.Kind.MAX, value);
    }

    public static Aggregate max(String column) {
        return max(Expressions.col(column));
    }
}
