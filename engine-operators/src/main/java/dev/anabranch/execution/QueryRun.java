package dev.anabranch.execution;

import dev.anabranch.channel.ChannelSettings;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.planner.NumberedNode;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.profile.QuerySummary;
import dev.anabranch.recording.QueryRecorder;
import dev.anabranch.schedule.Lane;
import dev.anabranch.schedule.LaneGroup;
import dev.anabranch.schedule.Sleeper;
import java.util.HashMap;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * One running query. It has one outcome: the first failure wins, cancelling counts as one, and every lane then closes
 * at its next step. It has <em>ended</em> once no lane is left and every node is closed. Thread-safe.
 */
public final class QueryRun {
    /** A query whose sources have no more rows than this is small: it is not queued, and may start inline. */
    private static final long SMALL_ROWS = 32_768;

    final EngineResources resources;
    final RunSettings settings;
    final LaneGroup lanes;
    final MemoryAccount memory;
    final BlockingWork blockingWork = new BlockingWork(this);
    final Progress progress;
    final QueryRecorder recorder;
    final QueryMemory holdings;
    final SliceHook hook;
    final ChannelSettings channels;
    private final NodeRun result;
    private final ResultReader reader;
    private final Deadline deadline;
    private final Set<Lane> running = ConcurrentHashMap.newKeySet();

    /** The running lanes and blocking tasks, plus one while the first stages are being started. */
    private final AtomicInteger holds = new AtomicInteger(1);

    /** The query is the engine's until it has told its reader of its end, and that reader has been released. */
    private final AtomicInteger unreleased = new AtomicInteger(2);

    private final Consumer<QueryRun> onRelease;
    private final Queue<Sleeper> closers = new ConcurrentLinkedQueue<>();
    private volatile @Nullable Throwable failure;
    private volatile Admission.@Nullable Ticket ticket;
    private boolean outcomeIsFinal;
    private volatile boolean ended;
    private volatile boolean hasToldReader;

    /** {@code onRelease} is told once when the query holds nothing any more. */
    public QueryRun(
            NumberedNode plan,
            EngineResources resources,
            RunSettings settings,
            SplittableRandom random,
            Consumer<QueryRun> onRelease) {
        this.resources = resources;
        this.settings = settings;
        this.onRelease = onRelease;
        hook = new SliceHook(settings.sliceHook(), this::fail);
        lanes = resources.scheduler().newGroup(settings.weight(), settings.breaksDeadlocks());
        memory = resources.memory().limitedTo(settings.memoryLimit());
        QueryRecorder.Request request =
                new QueryRecorder.Request(settings.label(), settings.lanes(), settings.hasTimeline());
        recorder = new QueryRecorder(resources.monitor(), plan, request, lanes, memory, this::progress);
        result = new NodeRun(plan, settings, recorder.root, random, new HashMap<>());
        holdings = new QueryMemory(this, result, running);
        channels = new ChannelSettings(
                settings.pageBytes(),
                settings.channelDepth(),
                new AtomicLong(settings.overflowAllowance()),
                random.nextLong(),
                resources.clock());
        reader = new ResultReader(this, result);
        deadline = new Deadline(this, settings.deadline(), recorder.startNanos);
        progress = new Progress(result);
    }

    /** Starts or queues the query. If it is refused, it ends and the refusal is thrown. */
    public void start() {
        boolean mayRunHere =
                resources.startsSmallQueriesInline() && !resources.scheduler().isInsideLane();
        resources.scheduler().runAsLane(() -> {
            try {
                recorder.start();
                admit(mayRunHere);
                if (holds.get() > 1) {
                    attempt(result, deadline::arm);
                }
            } finally {
                release();
            }
        });
    }

    private void admit(boolean mayRunHere) {
        hook.around(() -> attempt(result, () -> Sources.ask(result)));
        boolean isSmall =
                !Sources.anyBlocksBelow(result) && Sources.rowsBelow(result).orElse(Long.MAX_VALUE) <= SMALL_ROWS;
        CompletableFuture<Boolean> turn = isSmall || settings.isAdmitted() || isStopping() ? null : takePlace();
        if (turn != null && !turn.isDone()) {
            recorder.queued();
            start(List.of(new AdmissionWait(this, turn).lane));
        } else if (isSmall && mayRunHere) {
            resources.scheduler().runHere(lanes, this::startStages);
        } else {
            startStages();
        }
    }

    private CompletableFuture<Boolean> takePlace() {
        try {
            Admission.Ticket given = resources.admission().enter();
            ticket = given;
            return given.admitted;
        } catch (QueryException refusal) {
            stop(refusal, false);
            throw refusal;
        }
    }

    void startStages() {
        recorder.admitted();
        resources.arbiter().add(holdings);
        hook.around(() -> attempt(result, () -> Stage.cut(this, result).forEach(Stage::start)));
    }

    public ResultReader reader() {
        return reader;
    }

    void start(List<Lane> stage) {
        holds.addAndGet(stage.size());
        running.addAll(stage);
        stage.forEach(Lane::start);
    }

    void laneEnded(Lane lane) {
        running.remove(lane);
        release();
    }

    /** Keeps the query from ending until a matching {@link #release}. The caller holds it open already. */
    void hold() {
        holds.incrementAndGet();
    }

    void release() {
        if (holds.decrementAndGet() > 0) {
            return;
        }
        hook.around(() -> closeBelow(result));
        lanes.end();
        deadline.disarm();
        synchronized (this) {
            outcomeIsFinal = true;
        }
        if (failure != null) {
            reader.release();
        }
        resources.arbiter().remove(holdings);
        Admission.Ticket place = ticket;
        if (place != null) {
            resources.admission().leave(place);
        }
        recorder.end();
        ended = true;
        reader.wake();
        // Only now may a closing engine shut the pool on which a subscriber is told.
        hasToldReader = true;
        partReleased();
        closers.forEach(Sleeper::signal);
    }

    void partReleased() {
        if (unreleased.decrementAndGet() == 0) {
            onRelease.accept(this);
        }
    }

    private void closeBelow(NodeRun node) {
        for (NodeRun input : node.inputs) {
            attempt(input, input::close);
            closeBelow(input);
        }
    }

    /** Runs an action, and fails the query at this node with whatever it throws. */
    void attempt(NodeRun node, Runnable action) {
        try {
            action.run();
        } catch (Throwable thrown) {
            fail(node, thrown);
        }
    }

    void fail(Throwable thrown) {
        fail(result, thrown);
    }

    void fail(NodeRun node, Throwable thrown) {
        if (thrown instanceof QueryException exception) {
            exception.locate(node.plan.label());
        }
        if (!stop(thrown, false)) {
            LoggerFactory.getLogger(QueryRun.class)
                    .debug(
                            "node #{} also threw {} after its query had stopped",
                            node.plan.id(),
                            thrown.getClass().getName());
        }
    }

    /** Stops the query, if it is still running, and returns at once. */
    public void cancel(String why) {
        if (!ended) {
            stop(new QueryException(ErrorCategory.CANCELLED, why), true);
        }
    }

    void checkDeadline(long nowNanos) {
        if (deadline.nanosLeft(nowNanos) < 0 && failure == null) {
            stop(deadline.exceeded(), false);
        }
    }

    private boolean stop(Throwable cause, boolean isCancel) {
        synchronized (this) {
            if (failure != null || outcomeIsFinal) {
                return false;
            }
            recorder.stopped(cause, isCancel);
            failure = cause;
        }
        running.forEach(Lane::wake);
        blockingWork.hurry();
        return true;
    }

    boolean isStopping() {
        return failure != null;
    }

    @Nullable
    Throwable failure() {
        return failure;
    }

    boolean hasEnded() {
        return ended;
    }

    /**
     * Waits until something holds, as it must once the query has ended. An interrupt cancels the query and stays set.
     * Whoever makes it hold signals the sleeper.
     */
    void await(BooleanSupplier over, Sleeper sleeper) {
        boolean interrupted = false;
        try {
            while (!over.getAsBoolean()) {
                if (Thread.interrupted()) {
                    interrupted = true;
                    cancel("the thread that waited for the query was interrupted");
                }
                long now = resources.clock().getAsLong();
                checkDeadline(now);
                resources.workers().await(over, sleeper, isStopping() ? Long.MAX_VALUE : deadline.nanosLeft(now));
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Cancels the query if it is running, and waits until it holds nothing; from inside a lane it does not wait. */
    public void close(String why) {
        cancel(why);
        if (!hasToldReader && !resources.scheduler().isInsideLane()) {
            Sleeper sleeper = new Sleeper();
            closers.add(sleeper);
            await(() -> hasToldReader, sleeper);
        }
        releaseUnread();
    }

    /** The same without waiting, unless there are no workers and so nobody else would close the lanes. */
    void abandon(String why) {
        if (resources.workers().count() == 0) {
            close(why);
        } else {
            cancel(why);
            releaseUnread();
        }
    }

    /** A query that was stopped in time releases them itself, when it ends. */
    private void releaseUnread() {
        if (ended || !isStopping()) {
            reader.release();
        }
    }

    public OptionalDouble progress() {
        return ended && failure == null ? OptionalDouble.of(1) : progress.ofRunningQuery();
    }

    public long cpuWaits() {
        return lanes.cpuWaits();
    }

    public long cpuWaitNanos() {
        return lanes.cpuWaitNanos();
    }

    public QueryProfile profile() {
        return recorder.profile();
    }

    public QuerySummary summary() {
        return recorder.summary();
    }

    /** Who waits for whom, a line per lane. */
    public List<String> describeWaits() {
        return running.stream().map(Lane::describeWait).sorted().toList();
    }
}
