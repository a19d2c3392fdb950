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

    /** Whether every value is true. */
    public static Aggregate boolAnd(Expression value) {
        return Aggregate.of(Aggregate.Kind.BOOL_AND, value);
    }

    public static Aggregate boolAnd(String column) {
        return boolAnd(Expressions.col(column));
    }

    /** Whether some value is true. */
    public static Aggregate boolOr(Expression value) {
        return Aggregate.of(Aggregate.Kind.BOOL_OR, value);
    }

    public static Aggregate boolOr(String column) {
        return boolOr(Expressions.col(column));
    }

    /** One of the values that are not NULL. */
    public static Aggregate anyValue(Expression value) {
        return Aggregate.of(Aggregate.Kind.ANY_VALUE, value);
    }

    public static Aggregate anyValue(String column) {
        return anyValue(Expressions.col(column));
    }

    /** The variance of a sample, which is NULL for a single value. */
    public static Aggregate varSamp(Expression value) {
        return Aggregate.of(Aggregate.Kind.VAR_SAMP, value);
    }

    public static Aggregate varSamp(String column) {
        return varSamp(Expressions.col(column));
    }

    /** The variance of a whole population. */
    public static Aggregate varPop(Expression value) {
        return Aggregate.of(Aggregate.Kind.VAR_POP, value);
    }

    public static Aggregate varPop(String column) {
        return varPop(Expressions.col(column));
    }

    /** The standard deviation of a sample, which is NULL for a single value. */
    public static Aggregate stddevSamp(Expression value) {
        return Aggregate.of(Aggregate.Kind.STDDEV_SAMP, value);
    }

    public static Aggregate stddevSamp(String column) {
        return stddevSamp(Expressions.col(column));
    }

    /** The standard deviation of a whole population. */
    public static Aggregate stddevPop(Expression value) {
        return Aggregate.of(Aggregate.Kind.STDDEV_POP, value);
    }

    public static Aggregate stddevPop(String column) {
        return stddevPop(Expressions.col(column));
    }

    /** A host's own function. */
    public static Aggregate call(AggregateFunction function, Expression value) {
        return new Aggregate(Aggregate.Kind.CUSTOM, value, "", false, function).namedAfterItself();
    }

    public static Aggregate call(AggregateFunction function, String column) {
        return call(function, Expressions.col(column));
    }
}
