package dev.anabranch.execution;

import dev.anabranch.channel.ChannelSettings;
import dev.anabranch.channel.RunningExchange;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.operator.LaneHandle;
import dev.anabranch.operator.WaitReason;
import dev.anabranch.planner.NumberedNode;
import dev.anabranch.planner.PlanNode;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.profile.QuerySummary;
import dev.anabranch.recording.QueryRecorder;
import dev.anabranch.schedule.Lane;
import dev.anabranch.schedule.LaneGroup;
import dev.anabranch.schedule.Sleeper;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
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
    private final NodeRun result;
    private final ChannelSettings channels;
    private final ResultReader reader;
    private final Deadline deadline;
    private final Set<Lane> running = ConcurrentHashMap.newKeySet();

    /** The running lanes and blocking tasks, plus one while the first stages are being started. */
    private final AtomicInteger holds = new AtomicInteger(1);

    private final Queue<Sleeper> closers = new ConcurrentLinkedQueue<>();
    private volatile @Nullable Throwable failure;
    private volatile Admission.@Nullable Ticket ticket;
    private boolean outcomeIsFinal;
    private volatile boolean ended;

    /** {@code onRelease} is told once when the query holds nothing any more. */
    public QueryRun(
            NumberedNode plan,
            EngineResources resources,
            RunSettings settings,
            SplittableRandom random,
            Consumer<QueryRun> onRelease) {
        this.resources = resources;
        this.settings = settings;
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
        reader = new ResultReader(this, result, onRelease);
        deadline = new Deadline(this, settings.deadline(), recorder.startNanos);
        progress = new Progress(result);
    }

    /** Starts or queues the query. If it is refused, it ends and the refusal is thrown. */
    public void start() {
        recorder.start();
        boolean isSmall;
        CompletableFuture<Boolean> admitted;
        try {
            isSmall = isSmall();
            Admission.Ticket given = resources.admission().enter(isSmall || settings.isAdmitted());
            ticket = given;
            admitted = given.admitted;
        } catch (QueryException refusal) {
            stop(refusal, false);
            release();
            throw refusal;
        }
        if (!admitted.isDone()) {
            recorder.queued();
            start(List.of(new AdmissionWait(this, admitted).lane));
        } else if (isSmall
                && resources.startsSmallQueriesInline()
                && !resources.scheduler().isInsideLane()) {
            resources.scheduler().runHere(lanes, this::startStages);
        } else {
            startStages();
        }
        if (holds.get() > 1) {
            deadline.arm();
        }
        release();
    }

    private boolean isSmall() {
        try {
            return !Sources.anyBlocksBelow(result) && Sources.rowsBelow(result).orElse(Long.MAX_VALUE) <= SMALL_ROWS;
        } catch (Throwable thrown) {
            fail(thrown);
            return true;
        }
    }

    void startStages() {
        recorder.admitted();
        resources.arbiter().add(holdings);
        inHostContext(() -> attempt(result, () -> Stage.cut(this, result).forEach(Stage::start)));
    }

    /** Runs an action that throws nothing inside the host's hook. If the hook fails, the query does, and still closes. */
    void inHostContext(Runnable action) {
        Consumer<Runnable> hook = settings.sliceHook();
        if (hook == null) {
            action.run();
            return;
        }
        Thread caller = Thread.currentThread();
        AtomicBoolean hasRun = new AtomicBoolean();
        attempt(
                result,
                () -> hook.accept(() -> {
                    if (!caller.equals(Thread.currentThread()) || hasRun.getAndSet(true)) {
                        throw brokenHook();
                    }
                    action.run();
                }));
        if (!hasRun.getAndSet(true)) {
            fail(brokenHook());
            action.run();
        }
    }

    private static QueryException brokenHook() {
        return new QueryException(
                ErrorCategory.BROKEN_CONTRACT, "the slice hook must run its argument once, on the calling thread");
    }

    public ResultReader reader() {
        return reader;
    }

    void connect(NodeRun node, List<Lane> producers, List<? extends LaneHandle> consumers, WaitReason whenFull) {
        Exchange exchange = ((PlanNode.Move) node.plan.node()).exchange();
        node.setExchange(new RunningExchange(exchange, node, channels, producers, consumers, whenFull));
    }

    void connectReader(List<Lane> producers) {
        connect(result, producers, List.of(reader), WaitReason.READER);
        reader.open(((RunningExchange) Objects.requireNonNull(result.factory())).receiver(0));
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
        inHostContext(() -> closeBelow(result));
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
        closers.forEach(Sleeper::signal);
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
                            "{} also threw {} after its query had stopped",
                            node.plan.label(),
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
        if (!ended && !resources.scheduler().isInsideLane()) {
            Sleeper sleeper = new Sleeper();
            closers.add(sleeper);
            await(this::hasEnded, sleeper);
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
