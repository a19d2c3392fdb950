package dev.anabranch.aggregate;

import static dev.anabranch.expression.Expressions.coalesce;
import static dev.anabranch.expression.Expressions.col;

import dev.anabranch.expression.Expression;
import dev.anabranch.function.Aggregate;
import dev.anabranch.term.Binder;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates worked out for fine groups first, and from those for coarser ones.
 *
 * @param first the aggregates over the rows
 * @param second the aggregates over the results of the first
 * @param results the value of each original aggregate, over the results of the second
 */
record TwoSteps(List<Aggregate> first, List<Aggregate> second, List<Expression> results) {
    /** Empty if some aggregate cannot be put together from parts. */
    static Optional<TwoSteps> of(List<Aggregate> aggregates, Schema input) {
        TwoSteps steps = new TwoSteps(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (Aggregate aggregate : aggregates) {
            Expression result = aggregate.isDistinct() ? null : steps.split(aggregate, input);
            if (result == null) {
                return Optional.empty();
            }
            steps.results.add(result);
        }
        return Optional.of(steps);
    }

    private @Nullable Expression split(Aggregate aggregate, Schema input) {
        Expression argument = aggregate.argument();
        return switch (aggregate.kind()) {
            case COUNT -> coalesce(part(Aggregate.Kind.COUNT, argument), 0L);
            case SUM, MIN, MAX, BOOL_AND, BOOL_OR, ANY_VALUE -> part(aggregate.kind(), argument);
            case AVG -> average(Objects.requireNonNull(argument), input);
            case VAR_SAMP, VAR_POP, STDDEV_SAMP, STDDEV_POP, CUSTOM -> null;
        };
    }

    /** An average must not fail where only the sum would overflow, as that of wide decimals can. */
    private @Nullable Expression average(Expression argument, Schema input) {
        Type type = Binder.bind(argument, input).type();
        if (type.isWide()) {
            return null;
        }
        Expression sum = type.isInteger()
                ? part(Aggregate.Kind.SUM, argument.cast(Type.decimal(Type.MAX_PRECISION, 0)))
                        .cast(Type.DOUBLE)
                : part(Aggregate.Kind.SUM, argument);
        return sum.dividedBy(part(Aggregate.Kind.COUNT, argument));
    }

    private Expression part(Aggregate.Kind kind, @Nullable Expression argument) {
        String name = "part " + (first.size() + 1);
        first.add(new Aggregate(kind, argument, name, false, null));
        second.add(
                new Aggregate(kind == Aggregate.Kind.COUNT ? Aggregate.Kind.SUM : kind, col(name), name, false, null));
        return col(name);
    }
}
