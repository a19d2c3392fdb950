package dev.anabranch.execution;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.key.Sieve;
import dev.anabranch.operator.Input;
import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.LaneHandle;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.Step;
import dev.anabranch.recording.NodeLaneRecorder;
import dev.anabranch.vector.Batch;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** One operator within one lane. To that operator it is the context, and to the operator above it is an input. */
final class LaneNode implements LaneContext, Input {
    final NodeRun run;
    final @Nullable LaneNode parent;
    final NodeLaneRecorder figures;
    private final LaneDriver driver;
    private final Step need;
    private final @Nullable LaneNode[] inputs;

    /** Null before it is opened and after it is closed. */
    @Nullable
    Operator operator;

    /** The batch that it has emitted and that the operator above has yet to take. */
    @Nullable
    Batch ready;

    /** Whether the operator above gets nothing more. The operator may still be running, for its side effects. */
    boolean isDetached;

    LaneNode(LaneDriver driver, NodeRun run, @Nullable LaneNode parent, int index, NodeLaneRecorder figures) {
        this.driver = driver;
        this.run = run;
        this.parent = parent;
        this.figures = figures;
        need = new Step.NeedInput(index);
        inputs = new LaneNode[run.inputs.size()];
        if (parent != null) {
            parent.inputs[index] = this;
        }
    }

    @Override
    public int lane() {
        return driver.number;
    }

    @Override
    public int laneCount() {
        return driver.laneCount;
    }

    @Override
    public LaneNode input(int index) {
        LaneNode input = index >= 0 && index < inputs.length ? inputs[index] : null;
        if (input == null) {
            throw new QueryException(ErrorCategory.BROKEN_CONTRACT, "the operator has no streaming input " + index);
        }
        return input;
    }

    @Override
    public LaneHandle handle() {
        return driver.lane();
    }

    @Override
    public Executor blockingExecutor() {
        return task -> driver.query.blockingWork.execute(run, task);
    }

    @Override
    public @Nullable Step makeRoom(long bytes) {
        return driver.memory.makeRoom(bytes);
    }

    @Override
    public @Nullable Batch poll() {
        Batch batch = ready;
        ready = null;
        return batch;
    }

    @Override
    public boolean isFinished() {
        return isDetached;
    }

    @Override
    public Step need() {
        return need;
    }

    @Override
    public void offer(int column, Sieve sieve) {
        if (operator != null) {
            operator.onOffer(column, sieve);
        }
    }

    @Override
    public void close() {
        if (!isDetached) {
            isDetached = true;
            ready = null;
            driver.abandon(this);
        }
    }

    void closeInputs() {
        for (LaneNode input : inputs) {
            if (input != null) {
                input.close();
            }
        }
    }
}
