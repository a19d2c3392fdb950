package dev.anabranch.testing;

import dev.anabranch.Plan;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.sample.ValueGenerator;
import dev.anabranch.source.TableSource;
import dev.anabranch.table.Tables;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Row;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Checks a custom operator, or a whole plan, against the rows that it should give.
 *
 * <pre>{@code
 * OperatorCheck.of(new GroupIntoVisits("user", "at", ofMinutes(30))).input(clicks).produces(expectedVisits);
 * }</pre>
 *
 * <p>The last call runs it some hundreds of times: with its input cut into batches at every place, in each physical form
 * and in other orders; in 1, 2 and 7 lanes, spread in whatever ways its needs allow; with a yield after every step and a
 * spill at every chance; with columns pruned; with empty inputs; and with a cancel and a failure at every step. It fails on
 * wrong rows, and on each breach of the contract that {@code docs/custom-operators.md} lists. Steps never overlap, so a
 * data race inside one step is beyond it. A few dozen rows are enough.
 *
 * <p>Wherever it takes rows, each may be a record, a {@code List}, an array or a {@link Row}, whose values are matched to
 * the columns by position, or the bare value of a single column.
 */
public final class OperatorCheck extends Check<OperatorCheck> {
    static final int SMALL_BITS = 15;
    private static final int MOST_MIXES = 30;
    private static final int MOST_RANDOM_ROWS = 30;

    private final Subject subject;
    private final List<Function<Random, Rows>> inputs = new ArrayList<>();
    private boolean hasRandomInputs;
    private int mostBits = Integer.MAX_VALUE;
    private boolean isOrdered;

    OperatorCheck(Subject subject, Settings settings) {
        super(settings);
        this.subject = subject;
    }

    /** A check of one operator. */
    public static OperatorCheck of(OperatorDefinition definition) {
        return new OperatorCheck(
                new Subject(
                        definition.name(),
                        inputs -> Plan.of(definition, inputs.toArray(Plan[]::new)),
                        definition.getClass()),
                new Settings());
    }

    /** A check of every operator in a plan over one input. */
    public static OperatorCheck ofPlan(UnaryOperator<Plan> plan) {
        return ofPlanOverAll(inputs -> plan.apply(exactly(1, inputs).get(0)));
    }

    /** A check of every operator in a plan over two inputs. */
    public static OperatorCheck ofPlan(BinaryOperator<Plan> plan) {
        return ofPlanOverAll(inputs -> plan.apply(exactly(2, inputs).get(0), inputs.get(1)));
    }

    /** A check of every operator in a plan over any number of inputs. */
    public static OperatorCheck ofPlanOverAll(Function<List<Plan>, Plan> plan) {
        return new OperatorCheck(new Subject("the plan", plan, null), new Settings());
    }

    @Override
    OperatorCheck self() {
        return this;
    }

    /** Adds an input of records, of which there must be at least one. See {@link Tables}. */
    public OperatorCheck input(Collection<? extends Record> records) {
        return input(Tables.of(records));
    }

    /** Adds an input with the rows of a table. */
    public OperatorCheck input(TableSource table) {
        return add(Rows.of(table));
    }

    /** Adds an input of these rows. */
    public OperatorCheck input(Schema schema, Collection<?> rows) {
        return add(Rows.of(schema, rows));
    }

    private OperatorCheck add(Rows rows) {
        inputs.add(random -> rows);
        return this;
    }

    /**
     * Adds an input for each schema, whose rows are drawn afresh for each of several rounds. They have equal keys, NULLs and
     * the extremes of each type. A failing input is shrunk before it is shown.
     */
    public OperatorCheck randomInputs(Schema... schemas) {
        for (Schema schema : schemas) {
            hasRandomInputs = true;
            inputs.add(random -> {
                // Half of the inputs have few different values in every column, so that keys meet.
                int bits = Math.min(mostBits, random.nextBoolean() ? 2 : Integer.MAX_VALUE);
                int count = 8 + random.nextInt(MOST_RANDOM_ROWS - 7);
                return new Rows(schema, new ValueGenerator(random).rows(schema, count, bits));
            });
        }
        return this;
    }

    /** Keeps random numbers, days and microseconds within 2<sup>15</sup> of zero, where sums do not overflow. */
    public OperatorCheck smallValues() {
        mostBits = SMALL_BITS;
        return this;
    }

    /** Compares the order of the rows too. By default any order will do. */
    public OperatorCheck inOrder() {
        isOrdered = true;
        return this;
    }

    /** Runs the check. On empty inputs, where these rows say nothing, all modes must agree with each other. */
    public void produces(Collection<?> expected) {
        if (hasRandomInputs) {
            throw new IllegalStateException("random inputs have no fixed result; use agreesWith");
        }
        List<Rows> given = draw(new Random(settings.seed));
        Trial trial = trial(given, expected);
        runEveryMode(trial, trial::run);
        for (List<Rows> some : emptied(given)) {
            Trial.againstPlain(subject, settings, some, trial.expected().schema(), "empty input")
                    .run(emptyModes());
        }
    }

    /** Runs the check of one input against a plain Java function from its rows to those expected. */
    public void agreesWith(Function<List<Row>, ? extends Collection<?>> reference) {
        agreesOverAllWith(rows -> reference.apply(exactly(1, rows).get(0)));
    }

    /** Runs the check of two inputs against a plain Java function from their rows to those expected. */
    public void agreesWith(BiFunction<List<Row>, List<Row>, ? extends Collection<?>> reference) {
        agreesOverAllWith(rows -> reference.apply(exactly(2, rows).get(0), rows.get(1)));
    }

    /** Runs the check of any number of inputs against a plain Java function from their rows to those expected. */
    public void agreesOverAllWith(Function<List<List<Row>>, ? extends Collection<?>> reference) {
        Function<List<Rows>, Trial> trialOf = given ->
                trial(given, reference.apply(given.stream().map(Rows::toRows).toList()));
        Shrinker shrinker = new Shrinker(trialOf);
        Random random = new Random(settings.seed);
        Trial first = trialOf.apply(draw(random));
        runEveryMode(first, modes -> shrinker.run(first, modes));
        for (List<Rows> some : emptied(first.inputs())) {
            trialOf.apply(some).describedAs("empty input").run(emptyModes());
        }
        for (int round = 0; hasRandomInputs && round < mixCount(); round++) {
            shrinker.run(trialOf.apply(draw(random)), List.of(Mode.PLAIN, Modes.mix(random)));
        }
    }

    private void runEveryMode(Trial trial, Consumer<List<Mode>> run) {
        run.accept(List.of(Mode.PLAIN));
        Fault second = trial.attempt(Mode.PLAIN);
        if (second != null) {
            String what = "keeps state from one query to the next, since it passed once and then ";
            throw trial.failure(new Fault(second.who(), what + second.what(), second.cause()), Mode.PLAIN);
        }
        run.accept(Modes.cuts(trial.inputs().stream().mapToInt(Rows::size).max().orElse(0), settings));
        run.accept(Modes.forms());
        run.accept(Modes.arrivals(inputs.size()));
        run.accept(Modes.lanes());
        run.accept(Modes.spills());
        run.accept(Modes.layouts(
                trial.inputs().stream()
                        .flatMap(rows -> rows.schema().names().stream())
                        .distinct()
                        .toList(),
                settings));
        Random random = new Random(~settings.seed);
        run.accept(Stream.generate(() -> Modes.mix(random)).limit(mixCount()).toList());
        trial.runPruned();
        trial.runWithFaults();
    }

    private int mixCount() {
        return Math.min(MOST_MIXES, settings.mostRuns);
    }

    private static List<Mode> emptyModes() {
        return List.of(Mode.PLAIN, Mode.PLAIN.inLanes(2, 2).spilling(1), Mode.PLAIN.inLanes(7, 1));
    }

    private List<Rows> draw(Random random) {
        return inputs.stream().map(input -> input.apply(random)).toList();
    }

    private Trial trial(List<Rows> given, Collection<?> expected) {
        Schema output = subject.plan()
                .apply(given.stream()
                        .map(rows -> Plan.values(rows.schema(), List.of()))
                        .toList())
                .schema();
        // A NULL that is expected in a NOT NULL column is then a wrong row like any other.
        Schema lenient = Schema.of(output.columns().stream()
                .map(column -> Column.nullable(column.name(), column.type()))
                .toList());
        return new Trial(subject, settings, given, Rows.of(lenient, expected), isOrdered);
    }

    /** The inputs with each one empty in turn, and with all empty. */
    private static List<List<Rows>> emptied(List<Rows> given) {
        List<List<Rows>> variants = new ArrayList<>();
        for (int i = 0; i < given.size(); i++) {
            List<Rows> some = new ArrayList<>(given);
            some.set(i, given.get(i).with(List.of()));
            variants.add(some);
        }
        if (given.size() > 1) {
            variants.add(given.stream().map(rows -> rows.with(List.of())).toList());
        }
        return variants;
    }

    private static <T> List<T> exactly(int count, List<T> inputs) {
        if (inputs.size() != count) {
            throw new IllegalStateException("the check has " + inputs.size() + " inputs for a function of " + count);
        }
        return inputs;
    }
}
