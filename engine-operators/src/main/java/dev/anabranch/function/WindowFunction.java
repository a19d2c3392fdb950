package dev.anabranch.function;

import dev.anabranch.error.QueryException;
import dev.anabranch.expression.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A function of a row's {@link Window}, with the name of its output column. {@link WindowFunctions} makes them.
 *
 * @param arguments the value, then the default of a lag or lead
 * @param count the tiles of an ntile, or the distance of a lag or lead
 */
public record WindowFunction(Kind kind, List<Expression> arguments, long count, WindowFrame frame, String name) {
    /** The functions. Those from {@link #FIRST_VALUE} on have a frame. */
    public enum Kind {
        ROW_NUMBER,
        RANK,
        DENSE_RANK,
        PERCENT_RANK,
        CUME_DIST,
        NTILE,
        LAG,
        LEAD,
        FIRST_VALUE,
        LAST_VALUE,
        COUNT,
        SUM,
        AVG,
        MIN,
        MAX;

        public boolean hasFrame() {
            return compareTo(FIRST_VALUE) >= 0;
        }
    }

    public WindowFunction {
        arguments = List.copyOf(arguments);
        int least = kind == Kind.NTILE ? 1 : 0;
        if (count < least) {
            throw QueryException.invalidPlan(kind + " takes a count of at least " + least + ", not " + count);
        } else if (!kind.hasFrame() && !frame.equals(WindowFrame.RUNNING)) {
            throw QueryException.invalidPlan(kind + " looks at its whole partition, so it takes no frame");
        }
    }

    /** A function that is named after itself, like {@code lag(total, 1)}. */
    static WindowFunction of(Kind kind, long count, Expression... arguments) {
        List<Expression> list = List.of(arguments);
        return new WindowFunction(kind, list, count, WindowFrame.RUNNING, call(kind, list, count));
    }

    private static String call(Kind kind, List<Expression> arguments, long count) {
        List<String> parts =
                new ArrayList<>(arguments.stream().map(Object::toString).toList());
        if (kind == Kind.NTILE || kind == Kind.LAG || kind == Kind.LEAD) {
            parts.add(Math.min(1, parts.size()), Long.toString(count));
        } else if (kind == Kind.COUNT && parts.isEmpty()) {
            parts.add("*");
        }
        return kind.name().toLowerCase(Locale.ROOT) + "(" + String.join(", ", parts) + ")";
    }

    /** The same function over another frame than {@link WindowFrame#RUNNING}. */
    public WindowFunction within(WindowFrame newFrame) {
        return new WindowFunction(kind, arguments, count, newFrame, name);
    }

    public WindowFunction as(String newName) {
        return new WindowFunction(kind, arguments, count, frame, newName);
    }

    @Override
    public String toString() {
        String call = call(kind, arguments, count);
        return call + (frame.equals(WindowFrame.RUNNING) ? "" : " " + frame) + (call.equals(name) ? "" : " AS " + name);
    }
}
