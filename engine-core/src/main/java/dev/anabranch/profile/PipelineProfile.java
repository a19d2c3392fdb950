package dev.anabranch.profile;

import java.time.Duration;
import java.util.List;

/** The lanes of one pipeline, in order. There is at least one. */
public record PipelineProfile(List<LaneProfile> lanes) {
    public PipelineProfile {
        lanes = List.copyOf(lanes);
    }

    /** The node that its rows go into: an exchange, or an operator with a blocking input. */
    public int sinkId() {
        return lanes.get(0).id().sinkId();
    }

    /** Each lane's time on workers. */
    public List<Duration> busyPerLane() {
        return lanes.stream().map(LaneProfile::busy).toList();
    }
}
