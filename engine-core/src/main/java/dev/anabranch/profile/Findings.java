package dev.anabranch.profile;

import dev.anabranch.operator.WaitReason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** Looks through a profile for what held its query up. */
final class Findings {
    private static final double SERIAL_SHARE = 1.0 / 3;
    private static final Duration LEAST_LOST = Duration.ofMillis(10);
    private static final double LOST_SHARE = 0.25;

    private Findings() {}

    static List<Finding> of(QueryProfile profile) {
        List<Finding> findings = new ArrayList<>();
        for (NodeProfile node : profile.nodes()) {
            node.exchange().flatMap(exchange -> exchangeSpill(node, exchange)).ifPresent(findings::add);
            memorySpill(node).ifPresent(findings::add);
        }
        List<Pipeline> pipelines = Pipeline.allOf(profile);
        Stakes stakes = Stakes.of(pipelines);
        for (Pipeline pipeline : pipelines) {
            if (pipeline.lanes.size() > 1) {
                UnevenLanes.in(pipeline, stakes).ifPresent(findings::add);
            } else if (profile.allowedLanes() > 1) {
                serialBottleneck(pipeline, stakes).ifPresent(findings::add);
            }
            Starvation.above(pipeline, stakes).ifPresent(findings::add);
        }
        otherQueries(profile.summary()).ifPresent(findings::add);
        findings.sort(Comparator.comparing(Finding::kind));
        return List.copyOf(findings);
    }

    private static Optional<Finding> exchangeSpill(NodeProfile node, ExchangeProfile exchange) {
        if (exchange.pagesWritten() == 0) {
            return Optional.empty();
        }
        return Optional.of(Finding.at(
                node,
                Finding.Kind.EXCHANGE_SPILL,
                node.label() + " wrote " + Wording.number(exchange.pagesWritten()) + " of its "
                        + Wording.count(exchange.packets(), "packet") + " to worktables to break "
                        + Wording.count(exchange.deadlocks(), "deadlock")
                        + ": rows piled up for one lane while another was awaited.",
                "This comes from the plan's shape, not from a lack of memory. Let the engine place the exchanges, or"
                        + " keep no order through them and sort at the end."));
    }

    private static Optional<Finding> memorySpill(NodeProfile node) {
        if (node.pagesSpilledForMemory() <= 0) {
            return Optional.empty();
        }
        return Optional.of(Finding.at(
                node,
                Finding.Kind.MEMORY_SPILL,
                node.label() + " wrote " + Wording.count(node.pagesSpilledForMemory(), "page")
                        + " to disk because memory was short. It held at most " + Wording.size(node.peakMemoryBytes())
                        + ".",
                "Raise the query's memory limit or the engine's budget, run fewer large queries at once, or give this"
                        + " node fewer rows and columns."));
    }

    private static Optional<Finding> serialBottleneck(Pipeline pipeline, Stakes stakes) {
        LaneProfile lane = pipeline.lanes.get(0);
        long rows = pipeline.rowsOf(lane);
        if (!stakes.matter(lane.busy(), rows, SERIAL_SHARE)) {
            return Optional.empty();
        }
        NodeProfile head = pipeline.head();
        String advice = head.inputs().isEmpty()
                ? "Give the source more splits and a row count, and let the operators above it run in any lane."
                : "Filter or reduce the rows before they come into one lane, and let the operators above run in any lane.";
        return Optional.of(Finding.at(
                head,
                Finding.Kind.SERIAL_BOTTLENECK,
                "One lane, starting at " + head.label() + ", took " + Wording.time(lane.busy()) + " over "
                        + Wording.count(rows, "row") + ", which is "
                        + Wording.percent(Wording.share(lane.busy(), stakes.span()))
                        + " of the time that more workers cannot shorten. It spent the most in "
                        + pipeline.busiestNode().label() + ".",
                advice));
    }

    private static Optional<Finding> otherQueries(QuerySummary query) {
        Duration queued = query.waits().time(WaitReason.ADMISSION);
        Duration lost = query.cpuWaitTime().plus(queued);
        double share = Math.min(1, Wording.share(lost, query.elapsed()));
        if (lost.compareTo(LEAST_LOST) < 0 || share < LOST_SHARE) {
            return Optional.empty();
        }
        boolean mostlyQueued = queued.compareTo(query.cpuWaitTime()) > 0;
        return Optional.of(new Finding(
                Finding.Kind.OTHER_QUERIES,
                OptionalInt.empty(),
                "For " + Wording.time(lost) + ", " + Wording.percent(share)
                        + " of its time, the query was ready while other queries had every "
                        + (mostlyQueued ? "place that the engine admits." : "worker."),
                mostlyQueued
                        ? "Admit more queries at once, or run this one at a quieter time."
                        : "Give it a higher weight, admit fewer queries at once, or add workers."));
    }
}
