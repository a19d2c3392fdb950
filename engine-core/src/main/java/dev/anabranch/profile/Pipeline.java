package dev.anabranch.profile;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A pipeline together with the nodes that its lanes run, as findings and pages look at it. */
final class Pipeline {
    final List<LaneProfile> lanes;
    final NodeProfile sink;

    /** The nodes that give rows in these lanes, each after its inputs. */
    final List<NodeProfile> nodes = new ArrayList<>();

    private Pipeline(PipelineProfile profile, NodeProfile sink) {
        lanes = profile.lanes();
        this.sink = sink;
        collect(sink.inputs().get(lanes.get(0).id().sinkInput()));
    }

    /** Those of a query's pipelines in which some lane has begun. */
    static List<Pipeline> allOf(QueryProfile profile) {
        List<NodeProfile> nodes = profile.nodes();
        return profile.pipelines().stream()
                .map(pipeline -> new Pipeline(pipeline, nodes.get(pipeline.sinkId())))
                .filter(pipeline -> !pipeline.nodes.isEmpty())
                .toList();
    }

    private void collect(NodeProfile node) {
        boolean isHere = !lanesIn(node).isEmpty();
        if (isHere || node.perLane().isEmpty()) {
            node.inputs().forEach(this::collect);
        }
        if (isHere) {
            nodes.add(node);
        }
    }

    /** What this pipeline's lanes did in a node. */
    List<NodeLane> lanesIn(NodeProfile node) {
        LaneId first = lanes.get(0).id();
        return node.perLane().stream()
                .filter(each ->
                        each.lane().sinkId() == first.sinkId() && each.lane().sinkInput() == first.sinkInput())
                .toList();
    }

    /** The rows that a node gave in each lane, with 0 for a lane that has not begun. */
    long[] rowsIn(NodeProfile node) {
        long[] rows = new long[lanes.size()];
        lanesIn(node).forEach(each -> rows[each.lane().number()] = each.rows());
        return rows;
    }

    /** The most rows that one of its nodes gave in this lane. */
    long rowsOf(LaneProfile lane) {
        return nodes.stream()
                .mapToLong(node -> rowsIn(node)[lane.id().number()])
                .max()
                .orElseThrow();
    }

    /** The node without a streaming input that gave the most rows. */
    NodeProfile head() {
        return nodes.stream()
                .filter(node -> node.inputs().stream().noneMatch(this::feedsHere))
                .max(Comparator.comparingLong(NodeProfile::rows))
                .orElseThrow();
    }

    private boolean feedsHere(NodeProfile node) {
        return !lanesIn(node).isEmpty()
                || (node.perLane().isEmpty() && node.inputs().stream().anyMatch(this::feedsHere));
    }

    LaneProfile busiestLane() {
        return Collections.max(lanes, Comparator.comparing(LaneProfile::busy));
    }

    /** Where these lanes spent the most time, which may be in the sink. */
    NodeProfile busiestNode() {
        return Stream.concat(nodes.stream(), Stream.of(sink))
                .max(Comparator.comparing(node -> sum(lanesIn(node).stream().map(NodeLane::busy))))
                .orElseThrow();
    }

    Duration total(Function<LaneProfile, Duration> time) {
        return sum(lanes.stream().map(time));
    }

    Duration mean(Function<LaneProfile, Duration> time) {
        return total(time).dividedBy(lanes.size());
    }

    static Duration sum(Stream<Duration> times) {
        return times.reduce(Duration.ZERO, Duration::plus);
    }
}
