package dev.anabranch.testing;

import dev.anabranch.type.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A subject, its inputs and the rows that it must give, to be run in one mode after another.
 *
 * @param purpose what sets this trial apart from the check's first, for messages
 * @param onlyFirst whether the subject ends in a limit of one row
 */
record Trial(
        Subject subject,
        Settings settings,
        List<Rows> inputs,
        Rows expected,
        boolean isOrdered,
        String purpose,
        boolean onlyFirst) {
    Trial(Subject subject, Settings settings, List<Rows> inputs, Rows expected, boolean isOrdered) {
        this(subject, settings, inputs, expected, isOrdered, "", false);
    }

    /** The trial in which the rows expected are those that the plain mode gives. */
    static Trial againstPlain(Subject subject, Settings settings, List<Rows> inputs, Schema output, String purpose) {
        Trial blank = new Trial(subject, settings, inputs, new Rows(output, List.of()), false, purpose, false);
        Run plain = blank.newRun(Mode.PLAIN);
        Fault fault = plain.execute(inputs);
        if (fault != null) {
            throw blank.failure(fault, Mode.PLAIN);
        }
        return new Trial(subject, settings, inputs, new Rows(output, plain.rows()), false, purpose, false);
    }

    Trial describedAs(String what) {
        return new Trial(subject, settings, inputs, expected, isOrdered, what, onlyFirst);
    }

    /** The trial of a plan that wants only some columns, so that the planner prunes the others. */
    Trial wanting(List<String> columns) {
        return new Trial(
                subject.then(plan -> plan.select(columns.toArray(String[]::new))),
                settings,
                inputs,
                expected.select(columns),
                isOrdered,
                (purpose.isEmpty() ? "" : purpose + ", ") + "only the columns " + columns + " wanted",
                false);
    }

    /** The trial of a plan that needs no more after one row. */
    Trial wantingOneRow() {
        return new Trial(
                subject.then(plan -> plan.limit(1)),
                settings,
                inputs,
                expected,
                isOrdered,
                "only one row wanted",
                true);
    }

    void run(List<Mode> modes) {
        for (Mode mode : modes) {
            Fault fault = attempt(mode);
            if (fault != null) {
                throw failure(fault, mode);
            }
        }
    }

    /** Runs with each column alone, with none, and with one row wanted. */
    void runPruned() {
        List<Mode> twoLanes = List.of(Mode.PLAIN.inLanes(2, 3).batchRows(2));
        settings.sample(expected.schema().names())
                .forEach(column -> wanting(List.of(column)).run(twoLanes));
        wanting(List.of()).run(twoLanes);
        wantingOneRow().run(twoLanes);
    }

    /** Runs with a cancel, and with a failure, at each step. */
    void runWithFaults() {
        run(List.of(Modes.beforeFaults()));
        Run whole = newRun(Modes.beforeFaults());
        whole.execute(inputs);
        run(Modes.faults(whole.steps(), settings));
    }

    private Run newRun(Mode mode) {
        return new Run(
                subject,
                mode,
                settings,
                expected.size() + inputs.stream().mapToLong(Rows::size).sum());
    }

    @Nullable
    Fault attempt(Mode mode) {
        Run run = newRun(mode);
        Fault fault = run.execute(inputs);
        String difference = fault != null || mode.hasFault() ? null : compare(run.rows());
        return difference == null ? fault : new Fault(subject.name(), difference, null);
    }

    private @Nullable String compare(List<List<@Nullable Object>> actual) {
        RowDiff diff = new RowDiff(settings.tolerance);
        List<List<@Nullable Object>> wanted = expected.values();
        if (onlyFirst && !wanted.isEmpty()) {
            int any = isOrdered || actual.isEmpty() ? 0 : Math.max(0, diff.indexOf(actual.get(0), wanted));
            wanted = List.of(wanted.get(any));
        }
        return isOrdered ? diff.inOrder(actual, wanted) : diff.inAnyOrder(actual, wanted);
    }

    AssertionError failure(Fault fault, Mode mode) {
        StringBuilder message = new StringBuilder(fault.who() + " " + fault.what());
        message.append("\n  mode: ")
                .append(purpose.isEmpty() ? "" : purpose + ", ")
                .append(mode);
        message.append("\n  seed: ").append(settings.seed);
        String cause = likelyCause(mode);
        if (cause != null) {
            message.append("\n  likely cause: ").append(cause);
        }
        for (int i = 0; i < inputs.size(); i++) {
            Rows input = inputs.get(i);
            message.append("\n  input ")
                    .append(i)
                    .append(' ')
                    .append(input.schema().names())
                    .append(':');
            message.append(input.size() == 0 ? " no rows" : Rows.show(input.values()));
        }
        return new AssertionError(message.toString(), fault.cause());
    }

    /** Runs again with one thing taken away, to see what the fault depends on. */
    private @Nullable String likelyCause(Mode mode) {
        if (attempt(mode.and("", other -> other.reusesBatches = false)) == null) {
            return "it kept a borrowed batch, or a view of one, after it had asked for the next or closed the input";
        } else if (mode.spillsOneIn != Mode.NEVER
                && !mode.hasFault()
                && attempt(mode.and("", other -> other.spillsOneIn = Mode.NEVER)) == null) {
            return "spilling, since it passes without";
        } else if (mode.lanes > 1 && !mode.hasFault() && attempt(mode.and("", other -> other.lanes = 1)) == null) {
            return "it passes in one lane, so its lanes share state by mistake, or it needs more of its input than it says";
        }
        return null;
    }
}
