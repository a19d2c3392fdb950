package dev.anabranch.testing;

import dev.anabranch.sample.FormGenerator;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** One way to run a plan, none of which may change its answer. It does not change once {@link #and} has made it. */
final class Mode implements Cloneable {
    /** The order in which an input's rows are fed. */
    enum Sequence {
        GIVEN,
        REVERSED,
        SHUFFLED
    }

    static final Mode PLAIN = new Mode();
    static final int NEVER = -1;

    int lanes = 1;
    int batchRows = 4096;
    int splitRows = Integer.MAX_VALUE;
    boolean isFused;

    /** Whether a new batch starts at this row of a lane's input. */
    IntPredicate cutsBefore = row -> false;

    FormGenerator.Style form = FormGenerator.Style.PLAIN;
    Sequence sequence = Sequence.GIVEN;

    /** The column by which the inputs that have it are sorted, or their rows grouped into lanes. */
    @Nullable
    String sortColumn;

    @Nullable
    String groupColumn;

    /** The input whose rows come only when nothing else can happen. */
    int lateInput = NEVER;

    /** Above 1, the lane that ran last mostly runs again, and so gets far ahead. */
    int switchesLaneOneIn = 1;

    int spillsOneIn = NEVER;
    boolean wakesEarly;
    boolean reusesBatches = true;

    /** The watched step, counted from 0, before which the query is cancelled or made to fail. */
    int cancelStep = NEVER;

    int failStep = NEVER;

    /** Varies the random choices of modes that are otherwise alike. */
    int variant;

    private String description = "";

    private Mode() {}

    /** This mode with one more thing about it. */
    Mode and(String what, Consumer<Mode> change) {
        try {
            Mode copy = (Mode) clone();
            copy.description = description.isEmpty() ? what : description + ", " + what;
            change.accept(copy);
            return copy;
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    Mode inLanes(int count, int rowsPerSplit) {
        String splits = rowsPerSplit == Integer.MAX_VALUE ? "one split" : "splits of " + rows(rowsPerSplit);
        return and((count == 1 ? "1 lane" : count + " lanes") + ", " + splits, mode -> {
            mode.lanes = count;
            mode.splitRows = rowsPerSplit;
        });
    }

    /** Input batches of at most this size. */
    Mode cutEvery(int count) {
        return and("input batches of " + rows(count), mode -> mode.cutsBefore = row -> row % count == 0);
    }

    /** The size that operators and sources are asked to give their batches. */
    Mode batchRows(int count) {
        return and("batchRows " + count, mode -> mode.batchRows = count);
    }

    Mode inForm(FormGenerator.Style style) {
        return and("the form " + style, mode -> mode.form = style);
    }

    Mode fed(Sequence order) {
        return and("rows " + order.name().toLowerCase(Locale.ROOT), mode -> mode.sequence = order);
    }

    Mode spilling(int oneIn) {
        return and(oneIn == 1 ? "a spill at every chance" : "a spill now and then", mode -> mode.spillsOneIn = oneIn);
    }

    boolean hasFault() {
        return cancelStep != NEVER || failStep != NEVER;
    }

    private static String rows(int count) {
        return count + (count == 1 ? " row" : " rows");
    }

    @Override
    public String toString() {
        return description.isEmpty() ? "plain" : description;
    }
}
