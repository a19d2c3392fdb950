package dev.anabranch.window;

import dev.anabranch.error.QueryException;
import dev.anabranch.function.WindowFunction;
import dev.anabranch.term.Binder;
import dev.anabranch.term.Casts;
import dev.anabranch.term.Term;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A window checked against its input. The rows that it stores have the input's columns, then each argument that has to
 * be computed. Immutable.
 */
final class BoundWindow {
    /**
     * A function of stored columns.
     *
     * @param value the column of its first argument, and {@code otherwise} of its second, or {@link #NONE}
     */
    record Call(WindowFunction function, int value, int otherwise, Frames frames, Column output) {}

    static final int NONE = -1;

    private static final int WORKING_BYTES_PER_FUNCTION = 48;

    private final Schema input;
    private final List<Term> stored = new ArrayList<>();
    private final List<SortKey> storedKeys;
    private final int partitionKeyCount;
    private final Schema storedSchema;
    private final List<Call> calls = new ArrayList<>();

    BoundWindow(WindowDefinition definition, Schema input) {
        this.input = input;
        for (int i = 0; i < input.size(); i++) {
            stored.add(Term.Input.of(input, i));
        }
        partitionKeyCount = definition.window().partition().size();
        storedKeys = definition.keys().stream()
                .map(key -> key.on(storedName(input.indexOf(key.column()))))
                .toList();
        for (WindowFunction function : definition.functions()) {
            calls.add(bind(
                    function, new Frames(function.frame(), definition.window().order(), input)));
        }
        storedSchema = Schema.of(IntStream.range(0, stored.size())
                .mapToObj(i -> new Column(
                        storedName(i), stored.get(i).type(), stored.get(i).isNullable()))
                .toList());
    }

    private Call bind(WindowFunction function, Frames frames) {
        List<Term> arguments = function.arguments().stream()
                .map(argument -> Binder.bind(argument, input))
                .toList();
        if (arguments.isEmpty()) {
            Column output = Column.notNull(function.name(), Ranking.typeOf(function.kind()));
            return new Call(function, NONE, NONE, frames, output);
        }
        Term value = arguments.get(0);
        if (arguments.size() == 2) {
            Term otherwise = arguments.get(1);
            Type type = value.type()
                    .commonWith(otherwise.type())
                    .orElseThrow(() -> QueryException.invalidPlan(
                            function + " has a value of " + value.type() + " but a default of " + otherwise.type()));
            Column output = new Column(function.name(), type, value.isNullable() || otherwise.isNullable());
            return new Call(
                    function, store(Casts.cast(value, type)), store(Casts.cast(otherwise, type)), frames, output);
        }
        Column output = switch (function.kind()) {
            case COUNT -> Column.notNull(function.name(), Type.BIGINT);
            case SUM, AVG ->
                Column.nullable(
                        function.name(), Totals.result(function, value.type()).type());
            default -> Column.nullable(function.name(), value.type());
        };
        return new Call(function, store(value), NONE, frames, output);
    }

    private int store(Term term) {
        if (!stored.contains(term)) {
            stored.add(term);
        }
        return stored.indexOf(term);
    }

    private static String storedName(int column) {
        return "column " + column;
    }

    Schema outputSchema() {
        return input.plus(calls.stream().map(Call::output).toList());
    }

    Schema storedSchema() {
        return storedSchema;
    }

    /** How many of the {@link #storedKeys} come from the partition. */
    int partitionKeyCount() {
        return partitionKeyCount;
    }

    /** About what a lane's working arrays take for each row that it computes at once. */
    int workingBytesPerRow() {
        return WORKING_BYTES_PER_FUNCTION * (1 + calls.size());
    }

    List<Term> storedTerms() {
        return stored;
    }

    List<SortKey> storedKeys() {
        return storedKeys;
    }

    List<Call> calls() {
        return calls;
    }
}
