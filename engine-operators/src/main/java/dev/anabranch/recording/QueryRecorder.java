package dev.anabranch.recording;

import dev.anabranch.channel.Traffic;
import dev.anabranch.error.QueryException;
import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.monitor.ExchangeSpill;
import dev.anabranch.monitor.WaitingLane;
import dev.anabranch.operator.LaneHandle;
import dev.anabranch.operator.WaitReason;
import dev.anabranch.planner.NumberedNode;
import dev.anabranch.profile.LaneId;
import dev.anabranch.profile.LaneProfile;
import dev.anabranch.profile.NodeLane;
import dev.anabranch.profile.PipelineProfile;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.profile.QuerySummary;
import dev.anabranch.profile.Waits;
import dev.anabranch.schedule.LaneGroup;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One query's figures, from its start until its {@code Query} is dropped. Thread-safe. */
public final class QueryRecorder {
    /** The lanes of a query that get a timeline, which keeps all timelines together under about 25 MiB. */
    private static final int MOST_TIMELINES = 2048;

    /**
     * What the host asked for.
     *
     * @param allowedLanes the most lanes of a pipeline whose number the plan leaves open
     */
    public record Request(String label, int allowedLanes, boolean hasTimeline) {}

    public final NodeRecorder root;
    public final long startNanos;
    private final EngineMonitor monitor;
    private final Request request;
    private final LaneGroup group;
    private final MemoryAccount memory;
    private final Supplier<OptionalDouble> progress;
    private final LongSupplier clock;
    private final long id;
    private final PlanHistory.Entry plan;
    private final Instant started = Instant.now();
    private final NodeLaneRecorder reader;

    // Guarded by this object's lock.
    private final List<List<LaneRecorder>> pipelines = new ArrayList<>();
    private int timelinesLeft;
    private QueryProfile.State state = QueryProfile.State.RUNNING;
    private Optional<String> failure = Optional.empty();
    private boolean isQueued;
    private long queuedNanos = -1;
    private @Nullable QuerySummary last;

    /** {@code progress} is asked only while the query runs, and under no lock. */
    public QueryRecorder(
            EngineMonitor monitor,
            NumberedNode planned,
            Request request,
            LaneGroup group,
            MemoryAccount memory,
            Supplier<OptionalDouble> progress) {
        this.monitor = monitor;
        this.request = request;
        this.group = group;
        this.memory = memory;
        this.progress = progress;
        clock = monitor.clock;
        id = monitor.nextQueryId();
        plan = monitor.plans.entryFor(planned);
        root = new NodeRecorder(planned, memory, monitor.space);
        reader = root.newLane(LaneId.READER);
        timelinesLeft = request.hasTimeline ? MOST_TIMELINES : 0;
        startNanos = clock.getAsLong();
    }

    long id() {
        return id;
    }

    /** The figures of the host's thread that reads the result. */
    public NodeLaneRecorder reader() {
        return reader;
    }

    /** Lists the query among the running ones, and announces it. */
    public void start() {
        monitor.started(this);
    }

    /** Says that the query has to wait for admission. */
    public synchronized void queued() {
        isQueued = true;
    }

    /** Says that the query no longer waits for admission, if it did. */
    public synchronized void admitted() {
        if (isQueued) {
            isQueued = false;
            queuedNanos = clock.getAsLong() - startNanos;
        }
    }

    public synchronized List<LaneRecorder> newPipeline(NodeRecorder sink, int input, int laneCount) {
        boolean hasTimeline = laneCount <= timelinesLeft;
        timelinesLeft -= hasTimeline ? laneCount : 0;
        long now = clock.getAsLong();
        List<LaneRecorder> lanes = new ArrayList<>(laneCount);
        for (int i = 0; i < laneCount; i++) {
            lanes.add(
                    new LaneRecorder(new LaneId(sink.plan.id(), input, i), sink, clock, startNanos, now, hasTimeline));
        }
        pipelines.add(lanes);
        return lanes;
    }

    /** Announces a node's spill, if it is an exchange that had one. Its producers have ended. */
    public void sendersEnded(NodeRecorder node) {
        Traffic traffic = node.traffic();
        if (traffic != null && traffic.pagesWritten() > 0) {
            monitor.announcer.exchangeSpilled(
                    new ExchangeSpill(id, request.label, node.plan.id(), traffic.pagesWritten(), traffic.deadlocks()));
        }
    }

    /** Records the query's one failure. A message may hold values, so only its kind is kept. */
    public synchronized void stopped(Throwable cause, boolean isCancel) {
        state = isCancel ? QueryProfile.State.CANCELLED : QueryProfile.State.FAILED;
        failure = Optional.of(
                cause instanceof QueryException ours
                        ? ours.category().name()
                        : cause.getClass().getName());
    }

    /** Fixes the query's totals, moves it among the recent ones, and announces its end. */
    public void end() {
        QuerySummary summary;
        synchronized (this) {
            state = state == QueryProfile.State.RUNNING ? QueryProfile.State.FINISHED : state;
            summary = summarise(state == QueryProfile.State.FINISHED ? OptionalDouble.of(1) : OptionalDouble.empty());
            last = summary;
            plan.ran(summary);
        }
        monitor.ended(this, summary);
    }

    public QuerySummary summary() {
        return summarise(isRunning() ? progress.get() : OptionalDouble.empty());
    }

    private synchronized boolean isRunning() {
        return state == QueryProfile.State.RUNNING;
    }

    synchronized QuerySummary summarise(OptionalDouble done) {
        if (last != null) {
            return last;
        }
        long now = clock.getAsLong();
        Waits.Tally waits = new Waits.Tally();
        if (isQueued || queuedNanos >= 0) {
            waits.add(WaitReason.ADMISSION, isQueued ? now - startNanos : queuedNanos);
        }
        long rows = 0;
        long busyNanos = 0;
        int mostLanes = 0;
        for (List<LaneRecorder> pipeline : pipelines) {
            mostLanes = Math.max(mostLanes, pipeline.size());
            for (LaneRecorder lane : pipeline) {
                lane.addWaitsTo(waits, now);
                busyNanos += lane.busyNanos();
                rows += lane.id.sinkId() == root.plan.id() ? lane.rows() : 0;
            }
        }
        return new QuerySummary(
                id,
                plan.id,
                request.label,
                state,
                failure,
                started,
                Duration.ofNanos(now - startNanos),
                done,
                rows,
                mostLanes,
                Duration.ofNanos(busyNanos),
                group.cpuWaits(),
                Duration.ofNanos(group.cpuWaitNanos()),
                memory.peakBytes(),
                root.total(node -> node.spill.pagesWritten()),
                root.total(NodeRecorder::worktablePages),
                waits.toWaits());
    }

    private synchronized List<List<LaneRecorder>> pipelines() {
        return List.copyOf(pipelines);
    }

    public QueryProfile profile() {
        QuerySummary summary = summary();
        long now = startNanos + summary.elapsed().toNanos();
        Map<Integer, List<NodeLane>> byNode = new HashMap<>();
        byNode.put(root.plan.id(), new ArrayList<>(List.of(reader.profile(reader.rows(), new Waits.Tally()))));
        List<PipelineProfile> profiles = new ArrayList<>();
        for (List<LaneRecorder> pipeline : pipelines()) {
            List<LaneProfile> lanes = new ArrayList<>();
            pipeline.forEach(lane -> lanes.add(lane.profile(now, byNode)));
            profiles.add(new PipelineProfile(lanes));
        }
        return new QueryProfile(summary, request.allowedLanes, root.profile(byNode), profiles);
    }

    List<WaitingLane> waitingLanes() {
        long now = clock.getAsLong();
        synchronized (this) {
            if (isQueued) {
                LaneRecorder.Spell queued = new LaneRecorder.Spell(root, WaitReason.ADMISSION, now - startNanos, null);
                return List.of(waitingLane(LaneId.READER, queued, Map.of()));
            }
        }
        List<LaneRecorder> lanes = pipelines().stream().flatMap(List::stream).toList();
        Map<@Nullable LaneHandle, LaneId> ids = new HashMap<>();
        lanes.forEach(lane -> ids.put(lane.handle(), lane.id));
        return lanes.stream()
                .flatMap(lane -> lane.spell(now).map(spell -> waitingLane(lane.id, spell, ids)).stream())
                .toList();
    }

    private WaitingLane waitingLane(LaneId lane, LaneRecorder.Spell spell, Map<@Nullable LaneHandle, LaneId> ids) {
        List<LaneId> awaited = new ArrayList<>();
        if (spell.reason() == WaitReason.READER) {
            awaited.add(LaneId.READER);
        } else if (spell.until() != null) {
            spell.until()
                    .forEachAwaited(
                            handle -> Optional.ofNullable(ids.get(handle)).ifPresent(awaited::add));
        }
        NodeRecorder node = spell.node();
        Traffic traffic = node.traffic();
        return new WaitingLane(
                id,
                request.label,
                lane,
                node.plan.id(),
                node.plan.name(),
                spell.reason(),
                Duration.ofNanos(spell.nanos()),
                awaited,
                traffic != null && traffic.keepsOrder() && traffic.producers() > 1,
                spell.reason() == WaitReason.SPILL_IO || node.hasPagesOnDisk());
    }
}
