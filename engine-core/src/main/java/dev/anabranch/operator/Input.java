package dev.anabranch.operator;

import dev.anabranch.key.Sieve;
import dev.anabranch.vector.Batch;
import org.jspecify.annotations.Nullable;

/** One input of one lane of an operator. */
public interface Input {
    /**
     * Takes the batch that is ready, if any; it is never empty. It is borrowed until the operator next asks for this
     * input or closes it.
     */
    @Nullable
    Batch poll();

    /** Whether every batch has been taken. */
    boolean isFinished();

    /** The step that asks for the next batch. The operator is stepped again when that is ready or the input finishes. */
    Step need();

    /** {@link Step#DONE} if the input has finished, or else {@link #need}. */
    default Step needOrDone() {
        return isFinished() ? Step.DONE : need();
    }

    /** Says that rows whose value in this column fails the sieve are of no use. They may come all the same. */
    default void offer(int column, Sieve sieve) {}

    /** Says that no more rows are needed, which stops the work that feeds this input. */
    void close();
}
