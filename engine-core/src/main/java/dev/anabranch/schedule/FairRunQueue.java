package dev.anabranch.schedule;

import java.util.Comparator;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Runs the query that has had the least CPU since it became runnable; its lanes take turns. */
final class FairRunQueue implements RunQueue {
    private final PriorityQueue<LaneGroup> groups = new PriorityQueue<>(
            Comparator.<LaneGroup>comparingLong(group -> group.virtualNanos).thenComparingLong(group -> group.id));

    /** Where a query that was not runnable rejoins, so that it cannot save up turns. */
    private long virtualNow;

    @Override
    public void add(Lane lane, boolean first) {
        LaneGroup group = lane.group;
        if (group.runnable.isEmpty()) {
            group.virtualNanos = Math.max(group.virtualNanos, virtualNow);
            groups.add(group);
        }
        if (first) {
            group.runnable.addFirst(lane);
        } else {
            group.runnable.addLast(lane);
        }
    }

    @Override
    public @Nullable Lane poll() {
        if (groups.isEmpty()) {
            return null;
        }
        LaneGroup group = groups.element();
        virtualNow = group.virtualNanos;
        Lane lane = group.runnable.removeFirst();
        if (group.runnable.isEmpty()) {
            groups.remove();
        }
        return lane;
    }

    @Override
    public boolean isEmpty() {
        return groups.isEmpty();
    }

    @Override
    public void charge(Lane lane, long nanos) {
        LaneGroup group = lane.group;
        boolean wasQueued = !group.runnable.isEmpty() && groups.remove(group);
        group.virtualNanos += Math.max(1, nanos);
        if (wasQueued) {
            groups.add(group);
        }
    }
}
