package dev.anabranch.recording;

import dev.anabranch.operator.LaneHandle;
import dev.anabranch.operator.Step;
import dev.anabranch.operator.Wait;
import dev.anabranch.operator.WaitReason;
import dev.anabranch.profile.LaneId;
import dev.anabranch.profile.LaneProfile;
import dev.anabranch.profile.NodeLane;
import dev.anabranch.profile.Waits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One lane's life, as spells of running and of waiting.
 *
 * <pre>
 *        ,--------------- yields ---------------.
 *        v                                      |
 * waits for a worker ---- beginSlice ----&gt; running &lt;--&gt; spill I/O
 *        ^                                      |
 *        `-- woken -- waits for a reason &lt;------'
 * </pre>
 *
 * <p>The lane calls it, except that any thread may wake it or take a snapshot.
 */
public final class LaneRecorder {
    /** A lane that is put back on its worker at once has not waited for one. */
    private static final long LEAST_WORKER_WAIT_NANOS = 10_000;

    private static final ThreadLocal<@Nullable LaneRecorder> RUNNING = new ThreadLocal<>();

    final LaneId id;
    private final NodeRecorder sink;
    private final LongSupplier clock;
    private final long queryStartNanos;
    private final long startNanos;

    /** The lane of another engine inside whose slice this one runs. */
    private @Nullable LaneRecorder outer;

    private long lastStepNanos;
    private @Nullable NodeLaneRecorder lastFound;

    // Guarded by this object's lock. Only the lane changes the list, which has its sink first and then its top node.
    private final List<NodeLaneRecorder> nodes = new ArrayList<>();
    private final Waits.Tally waits = new Waits.Tally();
    private final @Nullable TimelineRecorder timeline;
    private @Nullable LaneHandle handle;
    private boolean hasEnded;

    // The current spell, under the same lock. It has no reason while the lane runs.
    private long sinceNanos;
    private @Nullable WaitReason reason = WaitReason.WORKER;
    private @Nullable NodeLaneRecorder waitsIn;
    private @Nullable Wait wait;

    LaneRecorder(
            LaneId id,
            NodeRecorder sink,
            LongSupplier clock,
            long queryStartNanos,
            long nowNanos,
            boolean hasTimeline) {
        this.id = id;
        this.sink = sink;
        this.clock = clock;
        this.queryStartNanos = queryStartNanos;
        startNanos = nowNanos;
        sinceNanos = nowNanos;
        timeline = hasTimeline ? new TimelineRecorder() : null;
    }

    /** Says how other lanes' waits name this one. */
    public synchronized void identify(LaneHandle lane) {
        handle = lane;
    }

    /** Starts this lane's figures in a node: first its sink, and then each node before its inputs. */
    public synchronized NodeLaneRecorder enter(NodeRecorder node) {
        NodeLaneRecorder figures = node.newLane(id);
        nodes.add(figures);
        return figures;
    }

    public void beginSlice(long nowNanos) {
        outer = RUNNING.get();
        RUNNING.set(this);
        lastStepNanos = nowNanos;
        change(nowNanos, null, null, null);
    }

    /** Puts the time since the last step down to a node. */
    public void endStep(NodeLaneRecorder node, long nowNanos) {
        node.addBusy(nowNanos - lastStepNanos);
        lastStepNanos = nowNanos;
    }

    /** {@code node} is the one that is to be stepped next. */
    public void endSlice(Step outcome, @Nullable NodeLaneRecorder node) {
        RUNNING.set(outer);
        outer = null;
        if (outcome instanceof Step.Await await && node != null) {
            change(lastStepNanos, reasonOf(await.until(), node), node, await.until());
        } else if (outcome == Step.Status.DONE) {
            end();
        } else {
            change(lastStepNanos, WaitReason.WORKER, null, null);
        }
    }

    private static WaitReason reasonOf(Wait wait, NodeLaneRecorder node) {
        WaitReason given = wait.reason();
        boolean isForRows = given == WaitReason.NO_PACKET || given == WaitReason.MERGE_INPUT;
        return isForRows && node.rows() == 0 ? WaitReason.START_UP : given;
    }

    /** By whoever ends the lane's wait, before the lane is queued. */
    public void woken() {
        change(clock.getAsLong(), WaitReason.WORKER, null, null);
    }

    private synchronized void end() {
        change(lastStepNanos, null, null, null);
        hasEnded = true;
        handle = null;
    }

    private synchronized void change(
            long nowNanos, @Nullable WaitReason next, @Nullable NodeLaneRecorder node, @Nullable Wait until) {
        // Threads read the clock a moment before they get here, so their times can come out of order.
        long endNanos = sinceNanos + nanosUntil(nowNanos);
        WaitReason ended = countedReason(endNanos);
        if (ended != null) {
            waits.add(ended, endNanos - sinceNanos);
            if (waitsIn != null) {
                waitsIn.addWait(ended, endNanos - sinceNanos);
            }
        }
        if (timeline != null) {
            timeline.add(ended, sinceNanos - queryStartNanos, endNanos - queryStartNanos);
        }
        sinceNanos = endNanos;
        reason = next;
        waitsIn = node;
        wait = until;
    }

    private long nanosUntil(long nowNanos) {
        return hasEnded ? 0 : Math.max(0, nowNanos - sinceNanos);
    }

    private @Nullable WaitReason countedReason(long nowNanos) {
        return reason == WaitReason.WORKER && nanosUntil(nowNanos) < LEAST_WORKER_WAIT_NANOS ? null : reason;
    }

    /** The figures in a node of the lane that the calling thread is running; null if there is no such lane, or it is not in that node. */
    static @Nullable NodeLaneRecorder runningIn(NodeRecorder node) {
        LaneRecorder lane = RUNNING.get();
        return lane == null ? null : lane.find(node);
    }

    private @Nullable NodeLaneRecorder find(NodeRecorder node) {
        if (lastFound != null && lastFound.node == node) {
            return lastFound;
        }
        for (int i = 0; i < nodes.size(); i++) {
            if (nodes.get(i).node == node) {
                lastFound = nodes.get(i);
                return lastFound;
            }
        }
        return null;
    }

    static void beginSpillIo(NodeRecorder node) {
        LaneRecorder lane = RUNNING.get();
        if (lane != null) {
            lane.change(lane.clock.getAsLong(), WaitReason.SPILL_IO, lane.find(node), null);
        }
    }

    static void endSpillIo() {
        LaneRecorder lane = RUNNING.get();
        if (lane != null) {
            lane.change(lane.clock.getAsLong(), null, null, null);
        }
    }

    /** The rows that have gone into its sink. */
    synchronized long rows() {
        return nodes.size() < 2 ? 0 : nodes.get(1).rows();
    }

    synchronized long busyNanos() {
        long sum = 0;
        for (NodeLaneRecorder node : nodes) {
            sum += node.busyNanos();
        }
        return sum;
    }

    /** Adds its waits, with the one that it is in. */
    synchronized void addWaitsTo(Waits.Tally tally, long nowNanos) {
        tally.add(waits);
        addOngoingWaitTo(tally, nowNanos);
    }

    private void addOngoingWaitTo(Waits.Tally tally, long nowNanos) {
        WaitReason ongoing = countedReason(nowNanos);
        if (ongoing != null) {
            tally.add(ongoing, nanosUntil(nowNanos));
        }
    }

    /** Also lists its figures in each node under that node's id. */
    synchronized LaneProfile profile(long nowNanos, Map<Integer, List<NodeLane>> byNode) {
        for (NodeLaneRecorder node : nodes) {
            Waits.Tally ongoing = new Waits.Tally();
            if (node == waitsIn) {
                addOngoingWaitTo(ongoing, nowNanos);
            }
            byNode.computeIfAbsent(node.node.plan.id(), _ -> new ArrayList<>())
                    .add(node.profile(node.node == sink ? rows() : node.rows(), ongoing));
        }
        Waits.Tally all = new Waits.Tally();
        addWaitsTo(all, nowNanos);
        long since = sinceNanos - queryStartNanos;
        long end = since + nanosUntil(nowNanos);
        long queryNanos = nowNanos - queryStartNanos;
        return new LaneProfile(
                id,
                Duration.ofNanos(startNanos - queryStartNanos),
                Duration.ofNanos(end),
                Duration.ofNanos(busyNanos()),
                all.toWaits(),
                Optional.ofNullable(timeline).map(recorded -> recorded.snapshot(reason, since, end, queryNanos)));
    }

    synchronized @Nullable LaneHandle handle() {
        return handle;
    }

    /** A wait that is going on. */
    record Spell(
            NodeRecorder node,
            WaitReason reason,
            long nanos,
            @Nullable Wait until) {}

    synchronized Optional<Spell> spell(long nowNanos) {
        return Optional.ofNullable(countedReason(nowNanos))
                .map(ongoing -> new Spell(waitsIn == null ? sink : waitsIn.node, ongoing, nanosUntil(nowNanos), wait));
    }
}
