package dev.anabranch.profile;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * A snapshot of a query. Its text is the plan with each node's figures, leaving out those that are zero, and then its
 * findings. {@code docs/diagnosing.md} says how to read it.
 *
 * @param allowedLanes the most lanes that the engine could give a pipeline
 * @param pipelines those that have started, in that order
 */
public record QueryProfile(QuerySummary summary, int allowedLanes, NodeProfile root, List<PipelineProfile> pipelines) {
    /** Where a query stands. */
    public enum State {
        RUNNING,
        FINISHED,
        FAILED,
        CANCELLED
    }

    public QueryProfile {
        pipelines = List.copyOf(pipelines);
    }

    public State state() {
        return summary.state();
    }

    public Duration elapsed() {
        return summary.elapsed();
    }

    public long peakMemoryBytes() {
        return summary.peakMemoryBytes();
    }

    public long spilledPages() {
        return summary.spilledPages();
    }

    public Waits waits() {
        return summary.waits();
    }

    /** All nodes, each before its inputs, so that a node's id is its index. */
    public List<NodeProfile> nodes() {
        List<NodeProfile> nodes = new ArrayList<>();
        collect(root, nodes);
        return Collections.unmodifiableList(nodes);
    }

    private static void collect(NodeProfile node, List<NodeProfile> nodes) {
        nodes.add(node);
        for (NodeProfile input : node.inputs()) {
            collect(input, nodes);
        }
    }

    /** The exchanges that were set up, from the result's down. */
    public List<ExchangeProfile> exchanges() {
        return nodes().stream().flatMap(node -> node.exchange().stream()).toList();
    }

    /** What held the query up, and what to try. A healthy query has none. */
    public List<Finding> findings() {
        return Findings.of(this);
    }

    /** One JSON object, with times in nanoseconds. Zeros are kept, so that every field is always there. */
    public String toJson() {
        return new ProfileJson(false).of(this);
    }

    /** The same with each exchange's table of traffic and each lane's timeline, which can be large. */
    public String toDetailedJson() {
        return new ProfileJson(true).of(this);
    }

    /** A page that needs no other file and runs no script. */
    public String toHtml() {
        return HtmlReport.of(List.of(this));
    }

    @Override
    public String toString() {
        return ProfileText.of(this);
    }
}
