package dev.anabranch.execution;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.operator.BatchCheck;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.operator.Step;
import dev.anabranch.planner.PlanNode;
import dev.anabranch.recording.LaneRecorder;
import dev.anabranch.schedule.Lane;
import dev.anabranch.schedule.Task;
import dev.anabranch.vector.Batch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs one lane: a tree of operators under a sink. One of them is current. When it emits, the one above becomes
 * current, and when it needs an input, that one does. So no operator is stepped while its output is full.
 */
final class LaneDriver implements Task {
    final int number;
    final int laneCount;
    final QueryRun query;
    private final LaneRecorder recorder;
    private final Stage stage;
    private final NodeRun sink;
    private final int sinkInput;
    private final Lane lane;
    final LaneMemory memory;

    /** The sink first, and each node before its inputs. */
    private final List<LaneNode> nodes = new ArrayList<>();

    /** Nodes whose rows nothing needs, but which must finish for their side effects. */
    private final Deque<LaneNode> draining = new ArrayDeque<>(0);

    private @Nullable LaneNode current;
    private volatile boolean dismissed;

    LaneDriver(
            QueryRun query,
            Stage stage,
            NodeRun sink,
            int sinkInput,
            int number,
            int laneCount,
            LaneRecorder recorder) {
        this.recorder = recorder;
        this.query = query;
        this.stage = stage;
        this.sink = sink;
        this.sinkInput = sinkInput;
        this.number = number;
        this.laneCount = laneCount;
        lane = query.lanes.newLane(this);
        recorder.identify(lane);
        memory = new LaneMemory(query, lane, nodes);
    }

    Lane lane() {
        return lane;
    }

    @Override
    public Step runSlice(long startNanos, long sliceNanos) {
        recorder.beginSlice(startNanos);
        Step outcome = sliceInHostContext(startNanos, sliceNanos);
        if (memory.hasErrand()) {
            memory.runErrand();
            if (current != null) {
                recorder.endStep(current.figures, query.resources.clock().getAsLong());
            }
        }
        recorder.endSlice(outcome, current == null ? null : current.figures);
        return outcome;
    }

    private Step sliceInHostContext(long startNanos, long sliceNanos) {
        if (!query.hook.isSet()) {
            return slice(startNanos, sliceNanos);
        }
        Step[] outcome = new Step[1];
        query.hook.around(() -> outcome[0] = slice(startNanos, sliceNanos));
        return outcome[0];
    }

    private Step slice(long startNanos, long sliceNanos) {
        memory.resume();
        try {
            query.checkDeadline(startNanos);
            // Even a dismissed lane opens, since only closing its receivers lets the lanes that feed it stop.
            if (nodes.isEmpty() && !query.isStopping()) {
                open();
            }
            Step outcome = work(startNanos, sliceNanos);
            if (outcome != Step.Status.DONE) {
                pause(outcome);
                return outcome;
            }
        } catch (Throwable failure) {
            query.fail(current == null ? sink : current.run, failure);
        }
        nodes.forEach(this::closeOperator);
        nodes.clear();
        current = null;
        return Step.DONE;
    }

    private boolean isStopping() {
        return dismissed || query.isStopping();
    }

    private void open() {
        LaneNode root = new LaneNode(this, sink, null, 0, recorder.enter(sink.recorder));
        nodes.add(root);
        open(sink.inputs.get(sinkInput), root, 0);
        current = root;
        root.operator = Objects.requireNonNull(sink.factory()).openSink(sinkInput, root);
    }

    private void open(NodeRun run, LaneNode parent, int index) {
        OperatorFactory factory = run.factory();
        if (factory == null) {
            open(run.inputs.get(0), parent, index);
            return;
        }
        LaneNode node = new LaneNode(this, run, parent, index, recorder.enter(run.recorder));
        nodes.add(node);
        for (int i = 0; run.plan.node() instanceof PlanNode.Apply && i < run.inputs.size(); i++) {
            if (!run.isBlocking(i)) {
                open(run.inputs.get(i), node, i);
            }
        }
        current = node;
        node.operator = factory.open(node);
    }

    private Step work(long startNanos, long sliceNanos) {
        for (LaneNode node = current; node != null && !isStopping(); node = current) {
            Step step = memory.beforeStep();
            if (step == null) {
                step = Objects.requireNonNull(node.operator).step();
                follow(node, step);
            }

            long now = query.resources.clock().getAsLong();
            recorder.endStep(memory.workedFor(node).figures, now);
            if (step instanceof Step.Await) {
                return step;
            } else if (current != null && (now - startNanos >= sliceNanos || lane.mustYield() || memory.hasErrand())) {
                return Step.YIELD;
            }
        }
        return Step.DONE;
    }

    /** Acts on a step, and chooses the next current node. */
    private void follow(LaneNode node, Step step) {
        if (step instanceof Step.Emit emit) {
            accept(node, emit.batch());
        } else if (step instanceof Step.NeedInput need) {
            LaneNode input = node.input(need.input());
            current = input.ready != null || input.isDetached ? node : input;
        } else if (step instanceof Step.SplitBoundary boundary) {
            LaneNode told = nextToCross(node);
            if (told.operator != null && told.operator.cross(boundary)) {
                current = told;
            }
        } else if (step == Step.Status.DONE) {
            current = node.parent == null || node.isDetached ? null : node.parent;
            node.isDetached = true;
            closeOperator(node);
            node.closeInputs();
            current = current == null ? draining.poll() : current;
        } else if (step == null) {
            throw new QueryException(ErrorCategory.BROKEN_CONTRACT, "the operator's step returned null");
        }
    }

    /** The nearest node above that holds splits back, or else the sink. */
    private LaneNode nextToCross(LaneNode node) {
        for (LaneNode above = node.parent; above != null; above = above.parent) {
            if (above.operator != null && above.operator.holdsSplitsBack()) {
                return above;
            }
        }
        return nodes.get(0);
    }

    private void accept(LaneNode node, Batch batch) {
        if (node.parent == null) {
            throw new QueryException(ErrorCategory.BROKEN_CONTRACT, "a sink emitted a batch");
        } else if (batch.rowCount() > 0) {
            BatchCheck.check(batch, node.run.outputSchema(), "the operator");
            node.figures.addRows(batch.rowCount());
            if (node.run.inputs.isEmpty()) {
                lane.countRowsRead(batch.rowCount());
            }
            if (!node.isDetached) {
                node.ready = batch;
                current = node.parent;
            }
        }
    }

    /** Deals with a node whose rows are no longer needed. */
    void abandon(LaneNode node) {
        if (node.run.mustFinish) {
            draining.add(node);
        } else {
            closeOperator(node);
            node.closeInputs();
        }
    }

    private void closeOperator(LaneNode node) {
        Operator operator = node.operator;
        node.operator = null;
        if (operator != null) {
            query.attempt(node.run, operator::close);
        }
    }

    private void pause(Step outcome) {
        for (int i = 0; i < nodes.size(); i++) {
            Operator operator = nodes.get(i).operator;
            if (operator != null) {
                operator.pause();
            }
        }
        memory.pause();
        if (outcome instanceof Step.Await await) {
            await.until().begin(lane);
        }
    }

    @Override
    public void woken() {
        recorder.woken();
    }

    @Override
    public void fail(Throwable failure) {
        query.fail(sink, failure);
    }

    @Override
    public void dismiss() {
        // A lane that has sent its last row may still be draining a writer.
        dismissed = !sink.inputs.get(sinkInput).mustFinish;
    }

    @Override
    public void afterEnd() {
        stage.laneEnded();
        query.laneEnded(lane);
        memory.end();
    }

    @Override
    public String toString() {
        return "lane " + number + " into " + sink.plan.label();
    }
}
