package dev.anabranch.schedule;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Shares the workers between queries, however many lanes each has; {@code docs/scheduling.md} states the policy.
 *
 * <p>Short queries go first, oldest first. The others are stride scheduled: a slice moves its query's <em>pass</em> on
 * by its time over the query's priority, and the lowest pass runs next. Passes may wrap, so only their differences mean
 * anything.
 */
final class FairRunQueue implements RunQueue {
    /** A query that has used this much CPU is no longer short. */
    private static final long SHORT_NANOS = 1_000_000;

    /** While longer queries wait, short ones get at most this many times their time. */
    private static final int SHORT_TO_LONG = 9;

    private static final long SHORT_BURST_NANOS = SHORT_TO_LONG * SHORT_NANOS;

    /** After this much CPU a query's priority has fallen to a quarter. */
    private static final double DECAY_NANOS = 10_000_000;

    private static final double LOWEST_PRIORITY = 1.0 / 128;

    /** Cutting a slice short costs its cache, so only a much higher priority does. */
    private static final double DISPLACING_RATIO = 4;

    private final Queue<LaneGroup> shortQueries = new PriorityQueue<>(Comparator.comparingLong(group -> group.id));
    private final Queue<LaneGroup> longQueries =
            new PriorityQueue<>((a, b) -> a.pass != b.pass ? Long.signum(a.pass - b.pass) : Long.compare(a.id, b.id));
    private long shortQueryRows;

    /** The pass of the query that ran last. One that was not runnable rejoins there, so it cannot save up turns. */
    private long pass;

    /** The time that short queries have had while longer ones waited, and that those have not yet earned back. */
    private long shortDebtNanos;

    void setShortQueryRows(long rows) {
        shortQueryRows = rows;
        List<LaneGroup> queued = new ArrayList<>(shortQueries);
        queued.addAll(longQueries);
        shortQueries.clear();
        longQueries.clear();
        queued.forEach(this::insert);
    }

    private boolean isShort(LaneGroup group) {
        return group.rowsRead <= shortQueryRows && group.cpuNanos < SHORT_NANOS;
    }

    private static double priority(LaneGroup group) {
        double age = 1 + (double) group.cpuNanos / DECAY_NANOS;
        return group.weight * Math.max(LOWEST_PRIORITY, 1 / (age * age));
    }

    @Override
    public void add(Lane lane, boolean first) {
        LaneGroup group = lane.group;
        if (group.runnable.isEmpty()) {
            if (!group.hasPass || group.pass - pass < 0) {
                group.pass = pass;
                group.hasPass = true;
            }
            insert(group);
        }
        if (first) {
            group.runnable.addFirst(lane);
        } else {
            group.runnable.addLast(lane);
        }
    }

    private void insert(LaneGroup group) {
        group.isQueuedAsShort = isShort(group);
        (group.isQueuedAsShort ? shortQueries : longQueries).add(group);
    }

    private boolean isShortsTurn() {
        return !shortQueries.isEmpty() && (shortDebtNanos < SHORT_BURST_NANOS || longQueries.isEmpty());
    }

    @Override
    public @Nullable Lane poll() {
        Queue<LaneGroup> groups = isShortsTurn() ? shortQueries : longQueries;
        LaneGroup group = groups.peek();
        if (group == null) {
            return null;
        }
        Lane lane = takeLane(group.runnable);
        if (group.runnable.isEmpty()) {
            groups.remove();
        }
        lane.runsAsShort = group.isQueuedAsShort;
        if (lane.runsAsShort) {
            lane.rowsAllowed = shortQueryRows - group.rowsRead;
        } else if (group.pass - pass > 0) {
            pass = group.pass;
        }
        return lane;
    }

    /** The first lane, or the second if only its data is in this thread's cache. No lane is passed over twice. */
    private static Lane takeLane(Deque<Lane> runnable) {
        long thread = Thread.currentThread().threadId();
        Lane lane = runnable.removeFirst();
        Lane second = runnable.peekFirst();
        if (second != null && second.homeThread == thread && lane.homeThread != thread && lane.homeThread != 0) {
            runnable.removeFirst();
            runnable.addFirst(lane);
            lane.homeThread = 0;
            lane = second;
        }
        lane.homeThread = thread;
        return lane;
    }

    @Override
    public boolean isEmpty() {
        return shortQueries.isEmpty() && longQueries.isEmpty();
    }

    @Override
    public void charge(Lane lane, long nanos) {
        LaneGroup group = lane.group;
        if (!lane.runsAsShort) {
            shortDebtNanos = Math.max(0, shortDebtNanos - SHORT_TO_LONG * nanos);
        } else if (!longQueries.isEmpty()) {
            shortDebtNanos += nanos;
        }
        boolean isQueued = !group.runnable.isEmpty();
        if (isQueued) {
            (group.isQueuedAsShort ? shortQueries : longQueries).remove(group);
        }
        group.pass += Math.max(1, (long) ((double) nanos / priority(group)));
        if (isQueued) {
            insert(group);
        }
    }

    @Override
    public @Nullable Lane displacedBy(Lane added, List<Lane> running) {
        LaneGroup group = added.group;
        boolean isNext = isShortsTurn() ? group.isQueuedAsShort : group.equals(longQueries.peek());
        if (!isNext) {
            return null;
        }
        Lane lowest = null;
        double bar = group.isQueuedAsShort ? Double.POSITIVE_INFINITY : priority(group) / DISPLACING_RATIO;
        for (int i = 0; i < running.size(); i++) {
            Lane lane = running.get(i);
            if (!lane.runsAsShort && !lane.mustYield() && priority(lane.group) < bar) {
                lowest = lane;
                bar = priority(lane.group);
            }
        }
        return lowest;
    }
}
