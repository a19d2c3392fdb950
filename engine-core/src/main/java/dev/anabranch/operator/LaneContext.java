package dev.anabranch.operator;

import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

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

    /**
     * Makes room for a large reservation, by having holders of any query spill, this operator among them. If it returns
     * a step, return that and call it again in the next. Null means that there is room, or as much as spilling can make:
     * {@link dev.anabranch.memory.MemoryAccount#available} says which.
     */
    @Nullable
    Step makeRoom(long bytes);
}
