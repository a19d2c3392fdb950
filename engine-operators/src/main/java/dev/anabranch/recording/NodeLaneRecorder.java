package dev.anabranch.recording;

import dev.anabranch.operator.WaitReason;
import dev.anabranch.profile.LaneId;
import dev.anabranch.profile.NodeLane;
import dev.anabranch.profile.Waits;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One lane's figures in one node. Only that lane writes them. */
public final class NodeLaneRecorder {
    final NodeRecorder node;
    final LaneId lane;
    private final AtomicLong rows = new AtomicLong();
    private final AtomicLong busyNanos = new AtomicLong();
    private long heldBytes;
    private volatile long peakBytes;

    // Guarded by this object's lock. Most lanes of most nodes never need them.
    private long spilledPages;
    private long spilledBytes;
    private Waits.@Nullable Tally waits;
    private @Nullable Map<String, AtomicLong> counters;

    NodeLaneRecorder(NodeRecorder node, LaneId lane) {
        this.node = node;
        this.lane = lane;
    }

    public void addRows(int count) {
        add(rows, count);
    }

    void addBusy(long nanos) {
        add(busyNanos, nanos);
    }

    private static void add(AtomicLong figure, long more) {
        figure.setRelease(figure.getPlain() + more);
    }

    /** A lane may release what another reserved, which does not put it in credit. */
    void addMemory(long bytes) {
        heldBytes = Math.max(0, heldBytes + bytes);
        if (heldBytes > peakBytes) {
            peakBytes = heldBytes;
        }
    }

    synchronized void addSpilledPage(int bytes) {
        spilledPages++;
        spilledBytes += bytes;
    }

    synchronized void addWait(WaitReason reason, long nanos) {
        if (waits == null) {
            waits = new Waits.Tally();
        }
        waits.add(reason, nanos);
    }

    /** The one writer may look without the lock, so a counter that is bumped for every row stays cheap. */
    void count(String name, long more) {
        AtomicLong counter = counters == null ? null : counters.get(name);
        add(counter == null ? newCounter(name) : counter, more);
    }

    private synchronized AtomicLong newCounter(String name) {
        if (counters == null) {
            counters = new HashMap<>();
        }
        return counters.computeIfAbsent(name, _ -> new AtomicLong());
    }

    long rows() {
        return rows.get();
    }

    long busyNanos() {
        return busyNanos.get();
    }

    /** {@code ongoing} holds the wait that the lane is in here, if it is. */
    synchronized NodeLane profile(long rowCount, Waits.Tally ongoing) {
        if (waits != null) {
            ongoing.add(waits);
        }
        Map<String, Long> values = new HashMap<>();
        if (counters != null) {
            counters.forEach((name, counter) -> values.put(name, counter.get()));
        }
        return new NodeLane(
                lane,
                lane.sinkId() == node.plan.id(),
                rowCount,
                Duration.ofNanos(busyNanos()),
                peakBytes,
                spilledPages,
                spilledBytes,
                ongoing.toWaits(),
                values);
    }
}
