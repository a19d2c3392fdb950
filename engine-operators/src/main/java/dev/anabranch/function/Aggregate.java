package dev.anabranch.function;

import dev.anabranch.error.QueryException;
import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Expressions;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate function of an expression, with the name of its output column. NULLs are ignored, and any function but
 * a count is NULL if there is no other value. {@code docs/types.md} gives the result types.
 *
 * @param argument null only to count rows
 * @param isDistinct whether equal values count once
 * @param function what a {@link Kind#CUSTOM} aggregate computes; null for any other
 */
public record Aggregate(
        Kind kind,
        @Nullable Expression argument,
        String name,
        boolean isDistinct,
        @Nullable AggregateFunction function) {
    /** The functions. */
    public enum Kind {
        COUNT,
        SUM,
        AVG,
        MIN,
        MAX,
        BOOL_AND,
        BOOL_OR,
        ANY_VALUE,
        VAR_SAMP,
        VAR_POP,
        STDDEV_SAMP,
        STDDEV_POP,
        CUSTOM
    }

    public Aggregate {
        if (argument == null && (kind != Kind.COUNT || isDistinct)) {
            throw QueryException.invalidPlan((isDistinct ? "a DISTINCT " : "") + kind + " needs an argument");
        } else if ((kind == Kind.CUSTOM) != (function != null)) {
            throw QueryException.invalidPlan("a CUSTOM aggregate needs a function, and no other takes one");
        }
    }

    /** An aggregate that is named after itself, like {@code sum(total)}. */
    static Aggregate of(Kind kind, @Nullable Expression argument) {
        return new Aggregate(kind, argument, "", false, null).namedAfterItself();
    }

    Aggregate namedAfterItself() {
        return as(call());
    }

    private String call() {
        return (function == null ? kind.name().toLowerCase(Locale.ROOT) : function.name())
                + (isDistinct ? "(DISTINCT " : "(")
                + (argument == null ? "*" : argument)
                + ")";
    }

    public Aggregate as(String newName) {
        return new Aggregate(kind, argument, newName, isDistinct, function);
    }

    /** This over each group's different values, which are equal as keys are. */
    public Aggregate distinct() {
        return with(argument, true);
    }

    /** This over the rows for which a condition is true. The argument raises no error for any other row. */
    public Aggregate filter(Expression condition) {
        if (argument == null) {
            return with(Expressions.when(condition, true).end(), false);
        }
        return with(Expressions.when(condition, argument).end(), isDistinct);
    }

    private Aggregate with(@Nullable Expression newArgument, boolean distinct) {
        Aggregate changed = new Aggregate(kind, newArgument, name, distinct, function);
        return name.equals(call()) ? changed.namedAfterItself() : changed;
    }

    @Override
    public String toString() {
        String call = call();
        return call.equals(name) ? call : call + " AS " + name;
    }
}
