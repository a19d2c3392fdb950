package dev.anabranch.aggregate;

import dev.anabranch.error.QueryException;
import dev.anabranch.expression.Expression;
import dev.anabranch.expression.Expressions;
import dev.anabranch.function.Aggregate;
import dev.anabranch.function.AggregateFunction;
import dev.anabranch.loop.Accumulation;
import dev.anabranch.store.RowLayout;
import dev.anabranch.store.RowStore;
import dev.anabranch.term.Accumulator;
import dev.anabranch.term.Binder;
import dev.anabranch.term.Casts;
import dev.anabranch.term.Routine;
import dev.anabranch.term.Sums;
import dev.anabranch.term.Term;
import dev.anabranch.term.Terms;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a group's row holds, and how it is filled from input rows, merged with another and turned into results. The row
 * is the keys and then the states, all as ordinary columns, so that partial groups can be stored, spilled and merged
 * like any rows. Aggregates share states: a sum and an average of one value keep one sum and one count. Immutable.
 */
final class GroupStates {
    /**
     * A minimum or maximum of values that do not fit a word, kept in a column that starts as NULL. A byte string has a
     * second column, for {@link Contenders}.
     */
    record Extreme(int column, Term value, boolean isMax) {}

    /** How one kind of batch is folded into groups. It {@code merges} if the rows are partial groups. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Folding(
            int[] keyColumns,
            List<Accumulation> accumulations,
            List<Extreme> extremes,
            List<FunctionState> functions,
            boolean merges) {}

    private record State(Accumulator accumulator, Term value) {}

    private final Schema input;
    private final List<String> keys;
    private final List<Column> columns = new ArrayList<>();
    private final Map<State, Integer> firstColumns = new LinkedHashMap<>();
    private final List<Term> results = new ArrayList<>();
    private final List<FunctionState> functions = new ArrayList<>();
    private final boolean hasEmptyGroups;
    private final RowLayout layout;

    GroupStates(Schema input, List<String> keys, List<Aggregate> aggregates, boolean hasEmptyGroups) {
        this.hasEmptyGroups = hasEmptyGroups;
        this.input = input;
        this.keys = keys;
        for (String key : keys) {
            results.add(
                    column(addColumn(input.column(key).type(), input.column(key).isNullable())));
        }
        for (Aggregate aggregate : aggregates) {
            results.add(result(aggregate));
        }
        layout = new RowLayout(Schema.of(columns));
    }

    RowLayout layout() {
        return layout;
    }

    int keyCount() {
        return keys.size();
    }

    /** Where input rows have the keys. */
    int[] keyColumns() {
        return input.indexesOf(keys);
    }

    List<FunctionState> functions() {
        return functions;
    }

    /** The output columns, over a batch of groups in which each function's result has replaced its first column. */
    List<Term> results() {
        return results;
    }

    private Term result(Aggregate aggregate) {
        Expression argument = aggregate.argument();
        if (argument == null) {
            return rowCount();
        }
        Term value = Binder.bind(argument, input);
        Type type = value.type();
        checkArgument(aggregate, type);
        return switch (aggregate.kind()) {
            case COUNT -> count(value);
            case SUM -> orNull(value, Sums.sum(type, sumWords(value)));
            case AVG -> orNull(value, Sums.average(type, sumWords(value), count(value)));
            // Taking the least value as any value gives the same answer in any number of lanes.
            case MIN, BOOL_AND, ANY_VALUE -> extreme(Accumulator.MIN, value);
            case MAX, BOOL_OR -> extreme(Accumulator.MAX, value);
            case VAR_SAMP -> call(new Variance(true, false), value);
            case VAR_POP -> call(new Variance(false, false), value);
            case STDDEV_SAMP -> call(new Variance(true, true), value);
            case STDDEV_POP -> call(new Variance(false, true), value);
            case CUSTOM -> call(Objects.requireNonNull(aggregate.function()), value);
        };
    }

    private static void checkArgument(Aggregate aggregate, Type type) {
        Type wanted = switch (aggregate.kind()) {
            case COUNT, MIN, MAX, ANY_VALUE -> type;
            case SUM, AVG, VAR_SAMP, VAR_POP, STDDEV_SAMP, STDDEV_POP -> Type.DOUBLE;
            case BOOL_AND, BOOL_OR -> Type.BOOLEAN;
            case CUSTOM -> Objects.requireNonNull(aggregate.function()).argumentType();
        };
        if (wanted.commonWith(type).isEmpty()) {
            throw QueryException.invalidPlan(
                    aggregate + " takes a " + (wanted.isNumeric() ? "number" : wanted) + ", not " + type);
        }
    }

    private Term call(AggregateFunction function, Term value) {
        int words = function.stateWords();
        if (words < 1 || words > AggregateFunction.MAX_STATE_WORDS) {
            throw QueryException.invalidPlan("the state of " + function.name() + " must have 1 to "
                    + AggregateFunction.MAX_STATE_WORDS + " words, not " + words);
        }
        int first = columns.size();
        for (int i = 0; i <= words; i++) {
            addColumn(Type.BIGINT, false);
        }
        functions.add(new FunctionState(function, Casts.cast(value, function.argumentType()), first, words));
        return new Term.Input(first, function.resultType(), true);
    }

    private Term rowCount() {
        return column(state(Accumulator.ADD, Terms.bigint(1)));
    }

    /** A value that can fail is computed even where it cannot be NULL, so that counting it raises its errors. */
    private Term count(Term value) {
        return value.isNullable() || value.canFail()
                ? Terms.apply(Routine.SUBTRACT, Type.BIGINT, rowCount(), column(state(Accumulator.COUNT_NULLS, value)))
                : rowCount();
    }

    private IntFunction<Term> sumWords(Term value) {
        int first = state(value.type().isDouble() ? Accumulator.SUM_DOUBLE : Accumulator.SUM, value);
        return word -> column(first + word);
    }

    private Term extreme(Accumulator accumulator, Term value) {
        Type type = value.type();
        if (type.isBytes() || type.isWide()) {
            return column(state(accumulator, value));
        } else if (type.isDouble()) {
            Term rank = column(state(accumulator, Terms.apply(Routine.RANK_OF_DOUBLE, Type.BIGINT, value)));
            return orNull(value, Terms.apply(Routine.DOUBLE_OF_RANK, type, rank));
        }
        return orNull(value, new Term.Input(state(accumulator, value), type, false));
    }

    /** A result, or NULL for a group without values. */
    private Term orNull(Term value, Term result) {
        return hasEmptyGroups || value.isNullable()
                ? Terms.choice(List.of(Terms.less(Terms.bigint(0), count(value)), result))
                : result;
    }

    private int state(Accumulator accumulator, Term value) {
        return firstColumns.computeIfAbsent(new State(accumulator, value), state -> {
            int first = columns.size();
            if (isExtreme(state)) {
                addColumn(value.type(), true);
                if (value.type().isBytes()) {
                    addColumn(Type.BIGINT, false);
                }
                return first;
            }
            for (int i = 0; i < wordsOf(state); i++) {
                addColumn(accumulator == Accumulator.SUM_DOUBLE ? Type.DOUBLE : Type.BIGINT, false);
            }
            return first;
        });
    }

    private static boolean isExtreme(State state) {
        Type type = state.value.type();
        return (state.accumulator == Accumulator.MIN || state.accumulator == Accumulator.MAX)
                && (type.isBytes() || type.isWide());
    }

    private static int wordsOf(State state) {
        return state.accumulator == Accumulator.SUM ? Sums.wordsFor(state.value.type()) : 1;
    }

    private int addColumn(Type type, boolean nullable) {
        columns.add(new Column("column " + columns.size(), type, nullable));
        return columns.size() - 1;
    }

    private Term column(int index) {
        return new Term.Input(
                index, columns.get(index).type(), columns.get(index).isNullable());
    }

    Folding folding(RowKind kind) {
        return switch (kind) {
            case INPUT -> ofRows(keyColumns(), UnaryOperator.identity(), UnaryOperator.identity());
            case VALUES -> {
                List<Term> values = values();
                yield ofRows(
                        IntStream.range(0, keys.size()).toArray(),
                        GroupStates::withoutText,
                        value -> value.isConstant()
                                ? value
                                : new Term.Input(values.indexOf(value), value.type(), value.isNullable()));
            }
            case GROUPS -> ofGroups();
        };
    }

    /** The terms, over input rows, that make their {@link RowKind#VALUES}. */
    List<Term> values() {
        List<Term> values = new ArrayList<>();
        keys.forEach(key -> values.add(Binder.bind(Expressions.col(key), input)));
        Set<Term> known = new HashSet<>(values);
        Stream.concat(
                        firstColumns.keySet().stream().map(state -> withoutText(state).value),
                        functions.stream().map(FunctionState::value))
                .filter(value -> !value.isConstant() && known.add(value))
                .forEach(values::add);
        return values;
    }

    /** Counting text needs only a flag to be carried. */
    private static State withoutText(State state) {
        return state.accumulator == Accumulator.COUNT_NULLS
                        && state.value.type().isBytes()
                ? new State(
                        Accumulator.ADD,
                        Terms.choice(List.of(Terms.isNull(state.value), Terms.bigint(1), Terms.bigint(0))))
                : state;
    }

    /** The columns of the rows that are kept in partitions. */
    Schema schemaOf(RowKind kind) {
        if (kind == RowKind.GROUPS) {
            return layout.schema();
        }
        List<Column> values = new ArrayList<>();
        values().forEach(value -> values.add(new Column("column " + values.size(), value.type(), value.isNullable())));
        return Schema.of(values);
    }

    private Folding ofRows(int[] keyColumns, UnaryOperator<State> carry, UnaryOperator<Term> locate) {
        List<FunctionState> located = functions.stream()
                .map(each -> new FunctionState(
                        each.function(), locate.apply(each.value()), each.firstColumn(), each.words()))
                .toList();
        Folding folding = new Folding(keyColumns, new ArrayList<>(), new ArrayList<>(), located, false);
        firstColumns.forEach((state, column) -> {
            State carried = carry.apply(state);
            fold(folding, state, carried.accumulator, column, locate.apply(carried.value));
        });
        return folding;
    }

    /** How partial groups are folded: counts and carries add up, and every other state takes its like as a value. */
    private Folding ofGroups() {
        Folding folding = new Folding(
                IntStream.range(0, keys.size()).toArray(), new ArrayList<>(), new ArrayList<>(), functions, true);
        firstColumns.forEach((state, first) -> {
            for (int i = 0; i < wordsOf(state); i++) {
                boolean adds = i % 2 == 1 || state.accumulator == Accumulator.COUNT_NULLS;
                fold(folding, state, adds ? Accumulator.ADD : state.accumulator, first + i, column(first + i));
            }
        });
        return folding;
    }

    private void fold(Folding folding, State state, Accumulator accumulator, int column, Term value) {
        if (isExtreme(state)) {
            folding.extremes.add(new Extreme(column, value, accumulator == Accumulator.MAX));
        } else {
            folding.accumulations.add(
                    new Accumulation(new Accumulation.Target(accumulator, layout.word(column)), value));
        }
    }

    /** Gives new groups the states that do not start as zero. */
    void initialise(RowStore store, int[] addresses, int count) {
        firstColumns.forEach((state, column) -> {
            if (isExtreme(state)) {
                for (int i = 0; i < count; i++) {
                    store.setNull(addresses[i], column, true);
                }
            } else if (state.accumulator == Accumulator.MIN || state.accumulator == Accumulator.MAX) {
                long start = state.accumulator == Accumulator.MIN ? Long.MAX_VALUE : Long.MIN_VALUE;
                for (int i = 0; i < count; i++) {
                    store.setWord(addresses[i], layout.word(column), start);
                }
            }
        });
    }
}
