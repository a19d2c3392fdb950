package dev.anabranch.profile;

import dev.anabranch.operator.WaitReason;
import java.time.Duration;
import java.util.Optional;

/**
 * How one lane spent its life.
 *
 * @param start when it was first queued, from the start of the query
 * @param end when it ended, or else the time of the snapshot
 * @param busy its time on workers, which includes its waits for spill I/O
 * @param timeline empty unless the query was asked to record one
 */
public record LaneProfile(
        LaneId id, Duration start, Duration end, Duration busy, Waits waits, Optional<Timeline> timeline) {
    /** The time in which it had work to do, whether or not it had a worker. */
    Duration runnable() {
        return busy.plus(waits.time(WaitReason.WORKER));
    }
}
