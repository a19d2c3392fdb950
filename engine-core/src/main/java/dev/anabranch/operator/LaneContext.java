package dev.anabranch.operator;

import java.util.concurrent.Executor;

/** What the engine gives one lane of an operator. */
public interface LaneContext {
    /** This lane's number, from 0. */
    int lane();

    int laneCount();

    /** A streaming input, numbered as in the plan. */
    Input input(int index);

    LaneHandle handle();

    /**
     * Runs tasks that block, off the workers; the operator awaits a future that the task completes. The query does not
     * end before its tasks have, and fails with whatever one throws. An engine with no workers runs them at once.
     */
    Executor blockingExecutor();
}
