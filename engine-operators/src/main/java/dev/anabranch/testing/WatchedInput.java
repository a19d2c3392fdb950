package dev.anabranch.testing;

import dev.anabranch.key.Sieve;
import dev.anabranch.operator.Input;
import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.Step;
import dev.anabranch.sample.FormGenerator;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for one input of one lane. It lends the rows out in the mode's cuts and form, in arrays of its own, which it
 * overwrites as soon as each loan ends.
 */
final class WatchedInput implements Input {
    private final WatchedFactory factory;
    private final Run run;
    private final Input original;
    private final int inputInPlan;
    private final LaneContext lane;
    private final Runnable onProgress;

    /** The rest of the original's batch. The original is not asked for more until that has been lent. */
    private final Deque<List<@Nullable Object>> waiting = new ArrayDeque<>();

    private @Nullable Batch lent;
    private List<List<@Nullable Object>> lentRows = List.of();
    private int position;

    WatchedInput(WatchedFactory factory, Input original, int inputInPlan, LaneContext lane, Runnable onProgress) {
        this.factory = factory;
        this.original = original;
        this.inputInPlan = inputInPlan;
        this.lane = lane;
        this.onProgress = onProgress;
        run = factory.run;
    }

    @Override
    public @Nullable Batch poll() {
        if (lent != null) {
            return null;
        } else if (waiting.isEmpty()) {
            Batch next = original.poll();
            if (next == null) {
                return null;
            }
            waiting.addAll(FormGenerator.rowsOf(next));
        }
        lentRows = new ArrayList<>();
        do {
            lentRows.add(waiting.remove());
        } while (!run.mode.cutsBefore.test(++position) && !waiting.isEmpty());
        factory.claims.received(inputInPlan, lane.lane(), lentRows);
        onProgress.run();
        lent = run.forms.batch(factory.context.inputSchema(inputInPlan), lentRows);
        return lent;
    }

    @Override
    public boolean isFinished() {
        return waiting.isEmpty() && original.isFinished();
    }

    @Override
    public Step need() {
        return original.need();
    }

    @Override
    public void offer(int column, Sieve sieve) {
        original.offer(column, sieve);
    }

    @Override
    public void close() {
        endLoan();
        waiting.clear();
        original.close();
    }

    boolean isLending() {
        return lent != null;
    }

    /** Acts on the operator's request for the next batch, and gives the step for the engine. */
    Step askForMore() {
        endLoan();
        return waiting.isEmpty() ? original.need() : Step.YIELD;
    }

    void checkUnchanged() {
        if (lent != null && RowDiff.changed(lent, lentRows)) {
            throw factory.broke("changed a batch that it had only borrowed from input " + inputInPlan);
        }
    }

    private void endLoan() {
        checkUnchanged();
        for (int i = 0; lent != null && run.mode.reusesBatches && i < lent.columnCount(); i++) {
            overwrite(lent.column(i));
        }
        lent = null;
    }

    /** With other values that are valid, so that a reader gets wrong rows. A dictionary's entries are there to stay. */
    private static void overwrite(Vector vector) {
        Storage codes = vector.codes();
        Storage storage = codes == null ? vector.storage() : codes;
        byte other = (byte)
                (codes != null
                        ? 0
                        : vector.type().isBytes() ? '?' : vector.type().equals(Type.BOOLEAN) ? 1 : 7);
        Object values = storage.values();
        switch (values) {
            case byte[] bytes -> Arrays.fill(bytes, other);
            case short[] shorts -> Arrays.fill(shorts, other);
            case int[] ints -> Arrays.fill(ints, other);
            case long[] longs -> Arrays.fill(longs, other);
            default -> Arrays.fill((double[]) values, other);
        }
        boolean[] nulls = storage.nulls();
        if (nulls != null) {
            Arrays.fill(nulls, false);
        }
        int[] selection = vector.selection();
        if (selection != null) {
            Arrays.fill(selection, 0);
        }
    }
}
