package dev.anabranch.function;

import dev.anabranch.error.QueryException;
import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Expressions;
import dev.anabranch.function.WindowFunction.Kind;
import java.util.Map;

/** The window functions. Meant for static import. */
public final class WindowFunctions {
    private WindowFunctions() {}

    /** The row's place in its partition, from 1. Peers are numbered in no particular order. */
    public static WindowFunction rowNumber() {
        return WindowFunction.of(Kind.ROW_NUMBER, 0);
    }

    /** The row number of the row's first peer. */
    public static WindowFunction rank() {
        return WindowFunction.of(Kind.RANK, 0);
    }

    /** The place of the row's group of peers, from 1 and without gaps. */
    public static WindowFunction denseRank() {
        return WindowFunction.of(Kind.DENSE_RANK, 0);
    }

    /** The share of the partition's other rows that come before the row's peers; 0 if there are no others. */
    public static WindowFunction percentRank() {
        return WindowFunction.of(Kind.PERCENT_RANK, 0);
    }

    /** The share of the partition's rows that come no later than the row's last peer. */
    public static WindowFunction cumeDist() {
        return WindowFunction.of(Kind.CUME_DIST, 0);
    }

    /** Which of so many near-equal parts of the partition the row is in, from 1. The larger parts come first. */
    public static WindowFunction ntile(long tiles) {
        return WindowFunction.of(Kind.NTILE, tiles);
    }

    /** The value so many rows earlier in the partition, or NULL if there is no such row. */
    public static WindowFunction lag(Expression value, long rows) {
        return WindowFunction.of(Kind.LAG, rows, value);
    }

    /** Likewise, but without such a row it is the current row's {@code otherwise}. */
    public static WindowFunction lag(Expression value, long rows, Expression otherwise) {
        return WindowFunction.of(Kind.LAG, rows, value, otherwise);
    }

    public static WindowFunction lag(String column) {
        return lag(Expressions.col(column), 1);
    }

    /** The value so many rows later in the partition, or NULL if there is no such row. */
    public static WindowFunction lead(Expression value, long rows) {
        return WindowFunction.of(Kind.LEAD, rows, value);
    }

    /** Likewise, but without such a row it is the current row's {@code otherwise}. */
    public static WindowFunction lead(Expression value, long rows, Expression otherwise) {
        return WindowFunction.of(Kind.LEAD, rows, value, otherwise);
    }

    public static WindowFunction lead(String column) {
        return lead(Expressions.col(column), 1);
    }

    /** The value in the frame's first row, NULL or not; NULL if the frame is empty. */
    public static WindowFunction firstValue(Expression value) {
        return WindowFunction.of(Kind.FIRST_VALUE, 0, value);
    }

    public static WindowFunction firstValue(String column) {
        return firstValue(Expressions.col(column));
    }

    /** The value in the frame's last row, NULL or not; NULL if the frame is empty. */
    public static WindowFunction lastValue(Expression value) {
        return WindowFunction.of(Kind.LAST_VALUE, 0, value);
    }

    public static WindowFunction lastValue(String column) {
        return lastValue(Expressions.col(column));
    }

    /** A plain count, sum, average, minimum or maximum over the frame, with the aggregate's name and type. */
    public static WindowFunction windowed(Aggregate aggregate) {
        Expression argument = aggregate.argument();
        if (argument == null && Aggregates.count().as(aggregate.name()).equals(aggregate)) {
            return WindowFunction.of(Kind.COUNT, 0).as(aggregate.name());
        } else if (argument != null) {
            Map<Aggregate, Kind> kinds = Map.of(
                    Aggregates.count(argument).as(aggregate.name()), Kind.COUNT,
                    Aggregates.sum(argument).as(aggregate.name()), Kind.SUM,
                    Aggregates.avg(argument).as(aggregate.name()), Kind.AVG,
                    Aggregates.min(argument).as(aggregate.name()), Kind.MIN,
                    Aggregates.max(argument).as(aggregate.name()), Kind.MAX);
            Kind kind = kinds.get(aggregate);
            if (kind != null) {
                return WindowFunction.of(kind, 0, argument).as(aggregate.name());
            }
        }
        throw QueryException.invalidPlan(
                aggregate + " cannot be a window function; only count, sum, avg, min and max can, without DISTINCT");
    }
}
