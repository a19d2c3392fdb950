package dev.anabranch.profile;

import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * What one lane did in one plan node.
 *
 * @param isSink whether the lane feeds the node, as an exchange's producer or a join's builder does
 * @param rows those that it gave, or as a sink those that it was given
 * @param busy its time on workers in this node alone
 * @param peakMemoryBytes the most by which what this lane reserved exceeded what it released
 * @param counters what it added to the operator's counters
 */
public record NodeLane(
        LaneId lane,
        boolean isSink,
        long rows,
        Duration busy,
        long peakMemoryBytes,
        long spilledPages,
        long spilledBytes,
        Waits waits,
        Map<String, Long> counters) {
    public NodeLane {
        counters = Collections.unmodifiableMap(new TreeMap<>(counters));
    }
}
