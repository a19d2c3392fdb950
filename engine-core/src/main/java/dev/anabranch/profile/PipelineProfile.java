package dev.anabranch.profile;

import java.time.Duration;
import java.util.List;

/**
 * How evenly one pipeline's lanes shared its work.
 *
 * @param sinkId the node that its rows go into: an exchange, or an operator with a blocking input
 * @param busyPerLane each lane's time on workers
 */
public record PipelineProfile(int sinkId, List<Duration> busyPerLane) {}
