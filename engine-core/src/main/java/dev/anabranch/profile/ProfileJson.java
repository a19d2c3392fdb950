package dev.anabranch.profile;

import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** A profile as JSON. Nodes are a flat list that refers to inputs by id, so a deep plan needs no deep parser. */
final class ProfileJson {
    private final boolean isDetailed;

    ProfileJson(boolean isDetailed) {
        this.isDetailed = isDetailed;
    }

    String of(QueryProfile profile) {
        QuerySummary query = profile.summary();
        return new Json()
                .with("id", query.id())
                .with("planId", query.planId())
                .with("label", query.label())
                .with("state", query.state().name())
                .with("failure", query.failure().orElse(null))
                .with("started", query.started().toString())
                .with("elapsedNanos", query.elapsed())
                .with(
                        "progress",
                        query.progress().isPresent() ? query.progress().getAsDouble() : null)
                .with("rows", query.rows())
                .with("lanes", query.lanes())
                .with("allowedLanes", profile.allowedLanes())
                .with("busyNanos", query.busy())
                .with("cpuWaits", query.cpuWaits())
                .with("cpuWaitNanos", query.cpuWaitTime())
                .with("peakMemoryBytes", query.peakMemoryBytes())
                .with("spilledPages", query.spilledPages())
                .with("worktablePages", query.worktablePages())
                .with("waits", waits(query.waits()))
                .with("nodes", each(profile.nodes(), this::node))
                .with(
                        "pipelines",
                        each(
                                profile.pipelines(),
                                pipeline -> new Json()
                                        .with("sinkId", pipeline.sinkId())
                                        .with("lanes", each(pipeline.lanes(), this::lane))))
                .with("findings", each(profile.findings(), ProfileJson::finding))
                .toString();
    }

    private Json node(NodeProfile node) {
        return new Json()
                .with("id", node.id())
                .with("name", node.name())
                .with("details", node.details())
                .with("inputs", each(node.inputs(), NodeProfile::id))
                .with("rows", node.rows())
                .with("busyNanos", node.busy())
                .with("peakMemoryBytes", node.peakMemoryBytes())
                .with("spilledPages", node.spilledPages())
                .with("spilledBytes", node.spilledBytes())
                .with("counters", Json.of(node.counters()))
                .with("waits", waits(node.waits()))
                .with(
                        "exchange",
                        node.exchange()
                                .map(exchange -> exchange(exchange, node))
                                .orElse(null))
                .with("perLane", each(node.perLane(), ProfileJson::nodeLane));
    }

    private static Json nodeLane(NodeLane lane) {
        return laneId(lane.lane())
                .with("isSink", lane.isSink())
                .with("rows", lane.rows())
                .with("busyNanos", lane.busy())
                .with("peakMemoryBytes", lane.peakMemoryBytes())
                .with("spilledPages", lane.spilledPages())
                .with("spilledBytes", lane.spilledBytes())
                .with("counters", Json.of(lane.counters()))
                .with("waits", waits(lane.waits()));
    }

    private static Json laneId(LaneId id) {
        return new Json()
                .with("sinkId", id.sinkId())
                .with("sinkInput", id.sinkInput())
                .with("number", id.number());
    }

    private Json exchange(ExchangeProfile exchange, NodeProfile node) {
        TrafficTable traffic = exchange.traffic();
        Json json = new Json()
                .with("producers", exchange.producers())
                .with("consumers", exchange.consumers())
                .with("routing", exchange.routing())
                .with("routesByValue", exchange.routesByValue())
                .with("keepsOrder", exchange.keepsOrder())
                .with("rowsSent", exchange.rowsSent())
                .with("rowsReceived", node.rowsPerLane())
                .with("bytes", traffic.totalBytes())
                .with("packets", exchange.packets())
                .with("fullness", exchange.fullness())
                .with("deadlocks", exchange.deadlocks())
                .with("stallP99Nanos", exchange.stallP99())
                .with("pagesWritten", exchange.pagesWritten())
                .with("pagesRead", exchange.pagesRead());
        return !isDetailed
                ? json
                : json.with(
                        "traffic",
                        new Json()
                                .with(
                                        "rows",
                                        upTo(
                                                traffic.producers(),
                                                p -> upTo(traffic.consumers(), c -> traffic.rows(p, c))))
                                .with(
                                        "bytes",
                                        upTo(
                                                traffic.producers(),
                                                p -> upTo(traffic.consumers(), c -> traffic.bytes(p, c)))));
    }

    private Json lane(LaneProfile lane) {
        Json json = laneId(lane.id())
                .with("startNanos", lane.start())
                .with("endNanos", lane.end())
                .with("busyNanos", lane.busy())
                .with("waits", waits(lane.waits()));
        return isDetailed
                ? json.with(
                        "timeline", lane.timeline().map(ProfileJson::timeline).orElse(null))
                : json;
    }

    private static Json timeline(Timeline timeline) {
        Json waiting = new Json();
        timeline.reasons()
                .forEach(reason -> waiting.with(reason.name(), shares(timeline, i -> timeline.waiting(reason, i))));
        return new Json()
                .with("intervalNanos", timeline.interval())
                .with("running", shares(timeline, timeline::running))
                .with("waiting", waiting);
    }

    private static List<Double> shares(Timeline timeline, IntToDoubleFunction share) {
        return upTo(timeline.intervals(), i -> Math.rint(1000 * share.applyAsDouble(i)) / 1000);
    }

    private static Json waits(Waits waits) {
        Json json = new Json();
        waits.reasons()
                .forEach(reason -> json.with(
                        reason.name(),
                        new Json().with("count", waits.count(reason)).with("nanos", waits.time(reason))));
        return json;
    }

    private static Json finding(Finding finding) {
        return new Json()
                .with("kind", finding.kind().name())
                .with("nodeId", finding.nodeId().isPresent() ? finding.nodeId().getAsInt() : null)
                .with("measured", finding.measured())
                .with("advice", finding.advice());
    }

    private static <T, R> List<R> each(List<T> items, Function<T, R> form) {
        return items.stream().map(form).toList();
    }

    private static <R> List<R> upTo(int count, IntFunction<R> form) {
        return IntStream.range(0, count).mapToObj(form).toList();
    }
}
