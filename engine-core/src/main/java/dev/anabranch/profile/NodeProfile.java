package dev.anabranch.profile;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * One plan node's share of a query.
 *
 * @param id the number that {@code explain()} and errors use for it
 * @param rowsPerLane the rows that each lane gave; empty for a node that has not started, and for an exchange that
 *     turned out to have one lane on both sides and was left out
 * @param busy its own time on workers, without that of its inputs, summed over lanes
 * @param spilledPages the pages written to disk; for an exchange, to its worktables
 */
public record NodeProfile(
        int id,
        String name,
        String details,
        List<Long> rowsPerLane,
        Duration busy,
        long peakMemoryBytes,
        long spilledPages,
        long spilledBytes,
        Map<String, Long> counters,
        List<NodeProfile> inputs) {

    public long rows() {
        return rowsPerLane.stream().mapToLong(Long::longValue).sum();
    }

    public int lanes() {
        return rowsPerLane.size();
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
        return label() + ": " + QueryProfile.figures(this);
    }
}
