package dev.anabranch.profile;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * One plan node's share of a query.
 *
 * @param id the number that {@code explain()}, events and errors use for it
 * @param perLane the lanes that feed it and then those that give its rows, each in order
 * @param spilledPages the pages written to disk, an exchange's worktables included
 * @param exchange empty for an operator, and for an exchange that has not started or was left out because it turned
 *     out to have one lane on both sides
 */
public record NodeProfile(
        int id,
        String name,
        String details,
        List<NodeLane> perLane,
        long peakMemoryBytes,
        long spilledPages,
        long spilledBytes,
        Map<String, Long> counters,
        Optional<ExchangeProfile> exchange,
        List<NodeProfile> inputs) {
    public NodeProfile {
        perLane = List.copyOf(perLane);
        counters = Collections.unmodifiableMap(new TreeMap<>(counters));
        inputs = List.copyOf(inputs);
    }

    /** The lanes that give its rows; none if it has not started, or is an exchange that was left out. */
    public List<NodeLane> outputLanes() {
        return perLane.stream().filter(lane -> !lane.isSink()).toList();
    }

    public List<Long> rowsPerLane() {
        return outputLanes().stream().map(NodeLane::rows).toList();
    }

    public long rows() {
        return outputLanes().stream().mapToLong(NodeLane::rows).sum();
    }

    public int lanes() {
        return outputLanes().size();
    }

    /** Its own time on workers, without that of its inputs, summed over lanes. */
    public Duration busy() {
        return perLane.stream().map(NodeLane::busy).reduce(Duration.ZERO, Duration::plus);
    }

    /** The waits of lanes in this node. Those for a worker belong to no node. */
    public Waits waits() {
        return Waits.sum(perLane.stream().map(NodeLane::waits));
    }

    /** The pages that it wrote for want of memory, rather than to break a deadlock. */
    public long pagesSpilledForMemory() {
        return spilledPages - exchange.map(ExchangeProfile::pagesWritten).orElse(0L);
    }

    /** A counter's value; 0 if the node has none of that name. */
    public long counter(String counterName) {
        return counters.getOrDefault(counterName, 0L);
    }

    /** The node as {@code explain()} and errors name it. */
    public String label() {
        return "#" + id + " " + name;
    }

    /** This node's label and figures, without those of its inputs. */
    @Override
    public String toString() {
        return label() + ": " + String.join("; ", ProfileText.figures(this));
    }
}
