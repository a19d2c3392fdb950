package dev.anabranch.function;

import dev.anabranch.error.QueryException;
import dev.anabranch.expression.Expression;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate function of an expression, with the name of its output column. NULLs are ignored, and any function but
 * a count is NULL if there is no other value. {@code docs/types.md} gives the result types.
 *
 * @param argument null only to count rows
 */
public record Aggregate(Kind kind, @Nullable Expression argument, String name) {
    /** The functions. */
    public enum Kind {
        COUNT,
        SUM,
        AVG,
        MIN,
        MAX
    }

    public Aggregate {
        if (argument == null && kind != Kind.COUNT) {
            throw QueryException.invalidPlan(kind + " needs an argument");
        }
    }

    /** An aggregate that is named after itself, like {@code sum(total)}. */
    static Aggregate of(Kind kind, @Nullable Expression argument) {
        return new Aggregate(kind, argument, call(kind, argument));
    }

    private static String call(Kind kind, @Nullable Expression argument) {
        return kind.name().toLowerCase(Locale.ROOT) + "(" + (argument == null ? "*" : argument) + ")";
    }

    public Aggregate as(String newName) {
        return new Aggregate(kind, argument, newName);
    }

    @Override
    public String toString() {
        String call = call(kind, argument);
        return call.equals(name) ? call : call + " AS " + name;
    }
}
