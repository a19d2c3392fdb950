package dev.anabranch.operator;

import dev.anabranch.vector.Batch;
import java.util.concurrent.CompletionStage;

/** What an operator asks for after a step. */
public sealed interface Step {
    /** There is more to do. The operator is stepped again, perhaps after other lanes have had a turn. */
    Step YIELD = Status.YIELD;

    /** There is no more output. Inputs that have not finished are closed. */
    Step DONE = Status.DONE;

    /** Hands on a batch, which must stay unchanged until the next step. It is always accepted, and may be empty. */
    static Step emit(Batch batch) {
        return new Emit(batch);
    }

    /** Frees the worker until the wait is over. The operator may be stepped sooner, and then waits again. */
    static Step await(Wait wait) {
        return new Await(wait);
    }

    /** Frees the worker until a future completes, in any way. */
    static Await await(CompletionStage<?> future, WaitReason reason) {
        return new Await(new FutureWait(future, reason));
    }

    /** See {@link #emit}. */
    record Emit(Batch batch) implements Step {}

    /** See {@link Input#need}. */
    record NeedInput(int input) implements Step {}

    /** See {@link #await(Wait)}. */
    record Await(Wait until) implements Step {}

    /**
     * From the first operator of a lane: the batches that follow belong to this split, or the split has ended. Splits
     * are numbered from 0 in source order, which an exchange can restore from these marks.
     */
    record SplitBoundary(long split, boolean isEnd) implements Step {}

    /** The steps that carry nothing. */
    enum Status implements Step {
        YIELD,
        DONE
    }
}
