package dev.anabranch.execution;

import dev.anabranch.channel.RunningExchange;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.operator.LaneHandle;
import dev.anabranch.operator.WaitReason;
import dev.anabranch.planner.PlanNode;
import dev.anabranch.recording.LaneRecorder;
import dev.anabranch.schedule.Lane;
import dev.anabranch.set.UnionAllDefinition;
import dev.anabranch.source.Blocking;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/**
 * The pipelines that are joined by exchanges and end in one sink: a blocking input, or the reader. They start together,
 * once the stages below have finished, and pick their lane counts then. So no lane ever waits for one that has not
 * started, and a sink never waits for its output: deadlocks stay within a stage.
 */
final class Stage {
    private final QueryRun query;
    private final NodeRun sink;
    private final int sinkInput;

    /** The stages that wait for this one, once for each node that does; none if it ends in the reader. */
    private final List<Stage> dependants = new ArrayList<>();

    private final List<NodeRun> nodes = new ArrayList<>();
    private final AtomicInteger stagesAwaited = new AtomicInteger();
    private final AtomicInteger lanesRunning = new AtomicInteger();
    private final Map<NodeRun, Integer> laneCounts = new HashMap<>();
    private final List<Lane> lanes = new ArrayList<>();

    private Stage(QueryRun query, NodeRun sink, int sinkInput) {
        this.query = query;
        this.sink = sink;
        this.sinkInput = sinkInput;
    }

    /** Cuts a plan into stages, and returns those that can start at once. */
    static List<Stage> cut(QueryRun query, NodeRun result) {
        List<Stage> all = new ArrayList<>(List.of(new Stage(query, result, 0)));
        for (int i = 0; i < all.size(); i++) {
            Stage stage = all.get(i);
            stage.collect(stage.sink.inputs.get(stage.sinkInput), all);
        }
        Map<NodeRun, List<Stage>> bySink = all.stream().collect(Collectors.groupingBy(stage -> stage.sink));
        for (Stage stage : all) {
            for (NodeRun node : stage.nodes) {
                for (Stage below : bySink.getOrDefault(node.holder, List.of())) {
                    below.dependants.add(stage);
                    stage.stagesAwaited.incrementAndGet();
                }
            }
        }
        return all.stream().filter(stage -> stage.stagesAwaited.get() == 0).toList();
    }

    private void collect(NodeRun node, List<Stage> all) {
        nodes.add(node);
        for (int i = 0; i < node.inputs.size(); i++) {
            if (node.isBlocking(i)) {
                all.add(new Stage(query, node, i));
            } else {
                collect(node.inputs.get(i), all);
            }
        }
    }

    /** Starts the lanes, unless the query is stopping. The caller holds the query open meanwhile. */
    void start() {
        query.attempt(sink, () -> startFrom(0));
    }

    private void startFrom(int first) {
        for (int i = first; i < nodes.size() && !query.isStopping(); i++) {
            NodeRun node = nodes.get(i);
            Blocking blocking = node.source.blocking();
            if (blocking != Blocking.NEVER) {
                int next = i + 1;
                query.blockingWork.startScan(node, blocking, () -> startFrom(next));
                return;
            }
            query.attempt(node, node::factory);
        }
        query.attempt(sink, () -> {
            if (!query.isStopping()) {
                List<Lane> last = pipeline(sink, sinkInput);
                if (dependants.isEmpty()) {
                    query.reader()
                            .open(link(sink, last, List.of(query.reader()), WaitReason.READER)
                                    .receiver(0));
                }
                lanesRunning.set(lanes.size());
                query.start(lanes);
            }
        });
    }

    /** Makes the lanes that feed one input of a sink, and those that feed them. */
    private List<Lane> pipeline(NodeRun end, int input) {
        NodeRun top = end.inputs.get(input);
        int count = laneCount(top);
        List<Lane> made = new ArrayList<>();
        for (LaneRecorder recorder : query.recorder.newPipeline(end.recorder, input, count)) {
            made.add(new LaneDriver(query, this, end, input, made.size(), count, recorder).lane());
        }
        lanes.addAll(made);
        connect(top, made);
        return made;
    }

    private void connect(NodeRun node, List<Lane> consumers) {
        if (node.plan.node() instanceof PlanNode.Move && (consumers.size() > 1 || laneCount(node.inputs.get(0)) > 1)) {
            link(node, pipeline(node, 0), consumers, WaitReason.CHANNEL_FULL);
            return;
        }
        for (int i = 0; i < node.inputs.size(); i++) {
            if (!node.isBlocking(i)) {
                connect(node.inputs.get(i), consumers);
            }
        }
    }

    private RunningExchange link(
            NodeRun node, List<Lane> producers, List<? extends LaneHandle> consumers, WaitReason whenFull) {
        Exchange exchange = ((PlanNode.Move) node.plan.node()).exchange();
        RunningExchange running = new RunningExchange(exchange, node, query.channels, producers, consumers, whenFull);
        node.setExchange(running);
        return running;
    }

    /** The lanes of the pipeline that has this node at its top: what the plan fixed, or else the most that is of use. */
    private int laneCount(NodeRun top) {
        Integer known = laneCounts.get(top);
        if (known != null) {
            return known;
        }
        List<NodeRun> heads = new ArrayList<>();
        findHeads(top, heads);
        int fixed = heads.stream().mapToInt(Stage::fixedLanes).max().orElseThrow();
        int count = fixed != Exchange.ANY_LANES ? fixed : Math.max(1, usefulLanesUpTo(top));
        laneCounts.put(top, count);
        return count;
    }

    /** The inputs of a union are separate work, so their lanes add up; those of any other operator are read together. */
    private int usefulLanesUpTo(NodeRun node) {
        long useful = -1;
        for (int i = 0; node.plan.node() instanceof PlanNode.Apply apply && i < node.inputs.size(); i++) {
            if (!node.isBlocking(i)) {
                int more = usefulLanesUpTo(node.inputs.get(i));
                useful = apply.definition() instanceof UnionAllDefinition
                        ? Math.max(0, useful) + more
                        : Math.max(useful, more);
            }
        }
        return (int) Math.min(query.settings.lanes(), useful < 0 ? usefulLanes(node) : useful);
    }

    private static void findHeads(NodeRun node, List<NodeRun> heads) {
        int before = heads.size();
        for (int i = 0; node.plan.node() instanceof PlanNode.Apply && i < node.inputs.size(); i++) {
            if (!node.isBlocking(i)) {
                findHeads(node.inputs.get(i), heads);
            }
        }
        if (heads.size() == before) {
            heads.add(node);
        }
    }

    private static int fixedLanes(NodeRun head) {
        if (head.plan.node() instanceof PlanNode.Move move) {
            return move.exchange().lanes();
        }
        return ((PlanNode.Apply) head.plan.node()).isSerial() ? 1 : Exchange.ANY_LANES;
    }

    private int usefulLanes(NodeRun head) {
        if (query.settings.forceParallel()) {
            return Integer.MAX_VALUE;
        } else if (head.plan.node() instanceof PlanNode.Move move) {
            return move.spreads() ? Integer.MAX_VALUE : laneCount(head.inputs.get(0));
        }
        return Objects.requireNonNull(head.factory()).usefulLanes();
    }

    /** After the last lane, frees what the stage held and starts those above that wait for no other. */
    void laneEnded() {
        if (lanesRunning.decrementAndGet() == 0) {
            query.progress.stageEnded(nodes);
            query.recorder.sendersEnded(sink.recorder);
            nodes.forEach(node -> query.recorder.sendersEnded(node.recorder));
            query.hook.around(this::end);
        }
    }

    private void end() {
        nodes.forEach(node -> query.attempt(node, node::endUse));
        for (Stage above : dependants) {
            if (above.stagesAwaited.decrementAndGet() == 0) {
                above.start();
            }
        }
    }
}
