package dev.anabranch.join;

import dev.anabranch.operator.Operator;
import dev.anabranch.operator.Step;
import dev.anabranch.vector.Batch;
import org.jspecify.annotations.Nullable;

/** How one lane finds the pairs of rows that may match. It writes them to the {@link Pairs} that it was made with. */
interface JoinMethod {
    /** Works toward being ready for the first left row; returns the step to take, or null once it is. */
    default @Nullable Step prepare() {
        return null;
    }

    /** Whether no further left row can match. */
    default boolean isExhausted() {
        return false;
    }

    /** Begins on a batch of left rows, which has no more rows than a batch should. */
    void start(Batch left);

    /** Says that there are no more left rows. What it lists from now on are the right rows that it has not finished. */
    default void end() {}

    boolean hasMore();

    /** Lists up to a batch of pairs, perhaps none, and returns null; or else returns what it has to wait for. */
    @Nullable
    Step list();

    /** Whether what is left to list for the batch is little more than the right input, once it has been {@linkplain #cut cut}. */
    default boolean canStopSoon() {
        return true;
    }

    /** Gives up the last rows of the batch, which have had no pair listed, and returns how many. */
    default int cut() {
        return 0;
    }

    /** See {@link Operator#spillableBytes}. */
    default long spillableBytes() {
        return 0;
    }

    default void spill() {}

    default void close() {}
}
