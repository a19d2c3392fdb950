package dev.anabranch.monitor;

import dev.anabranch.operator.WaitReason;
import dev.anabranch.profile.LaneId;
import java.time.Duration;
import java.util.List;

/**
 * A lane that is not getting on.
 *
 * @param nodeId the node that it waits in; for a wait for a worker, its sink
 * @param duration how long this wait has lasted
 * @param awaited the lanes of which any could end the wait; none if it waits for something outside the query
 * @param isMerging whether the node is an exchange that keeps an order
 * @param isSpilling whether the node has written pages to disk that it has yet to read back, or is moving one now
 */
public record WaitingLane(
        long queryId,
        String label,
        LaneId lane,
        int nodeId,
        String nodeName,
        WaitReason reason,
        Duration duration,
        List<LaneId> awaited,
        boolean isMerging,
        boolean isSpilling) {
    public WaitingLane {
        awaited = List.copyOf(awaited);
    }
}
