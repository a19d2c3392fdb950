package dev.anabranch.profile;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** A snapshot of a query. Its text is the plan with each node's figures, leaving out those that are zero. */
public record QueryProfile(
        State state, Duration elapsed, long peakMemoryBytes, NodeProfile root, List<PipelineProfile> pipelines) {
    /** Where a query stands. */
    public enum State {
        RUNNING,
        FINISHED,
        FAILED,
        CANCELLED
    }

    /** All nodes, each before its inputs. */
    public List<NodeProfile> nodes() {
        List<NodeProfile> nodes = new ArrayList<>();
        collect(root, nodes);
        return nodes;
    }

    private static void collect(NodeProfile node, List<NodeProfile> nodes) {
        nodes.add(node);
        for (NodeProfile input : node.inputs()) {
            collect(input, nodes);
        }
    }

    public long spilledPages() {
        return nodes().stream().mapToLong(NodeProfile::spilledPages).sum();
    }

    @Override
    public String toString() {
        return state.name().toLowerCase(Locale.ROOT) + " after " + millis(elapsed)
                + (peakMemoryBytes == 0 ? "" : ", peak memory " + size(peakMemoryBytes)) + "\n"
                + TreeText.of(
                        root, NodeProfile::inputs, node -> List.of(node.label() + " " + node.details(), figures(node)));
    }

    static String figures(NodeProfile node) {
        StringJoiner figures = new StringJoiner(", ").setEmptyValue("not set up");
        if (node.lanes() > 0) {
            figures.add(count(node.rows(), "row") + (node.lanes() == 1 ? "" : " in " + node.lanes() + " lanes"));
        }
        // A node works on a blocking input before its output has any lanes.
        if (node.lanes() > 0 || !node.busy().isZero()) {
            figures.add(millis(node.busy()));
        }
        if (node.peakMemoryBytes() > 0) {
            figures.add("memory " + size(node.peakMemoryBytes()));
        }
        if (node.spilledPages() > 0) {
            figures.add("spilled " + count(node.spilledPages(), "page") + " (" + size(node.spilledBytes()) + ")");
        }
        node.counters().forEach((name, value) -> {
            if (value != 0) {
                figures.add(String.format(Locale.ROOT, "%s %,d", name, value));
            }
        });
        return figures.toString();
    }

    private static String count(long count, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
    }

    private static String millis(Duration time) {
        return String.format(Locale.ROOT, "%,.1f ms", (double) time.toNanos() / 1e6);
    }

    private static String size(long bytes) {
        return bytes < 1 << 20
                ? String.format(Locale.ROOT, "%.1f KiB", (double) bytes / 1024)
                : String.format(Locale.ROOT, "%,.1f MiB", (double) bytes / (1 << 20));
    }
}
