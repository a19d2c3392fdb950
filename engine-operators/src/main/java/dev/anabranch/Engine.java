package dev.anabranch;

import dev.anabranch.error.Limits;
import dev.anabranch.execution.Admission;
import dev.anabranch.execution.EngineResources;
import dev.anabranch.execution.MemoryArbiter;
import dev.anabranch.execution.QueryRun;
import dev.anabranch.execution.RunSettings;
import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.monitor.Monitor;
import dev.anabranch.monitor.QueryListener;
import dev.anabranch.planner.NumberedNode;
import dev.anabranch.planner.Parameters;
import dev.anabranch.recording.Announcer;
import dev.anabranch.recording.EngineMonitor;
import dev.anabranch.schedule.Scheduler;
import dev.anabranch.schedule.Threads;
import dev.anabranch.schedule.Workers;
import dev.anabranch.spill.SpillDevice;
import dev.anabranch.spill.SpillSpace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.IntUnaryOperator;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A fixed set of workers, a memory budget and some spill files, shared by the queries started on it. A host usually
 * has one. Thread-safe.
 */
public final class Engine implements AutoCloseable {
    private static final int MAX_SPILL_FILES = 4;

    private final int workers;
    private final QueryOptions defaults;
    private final EngineResources resources;
    private final SplittableRandom random;
    private final Set<QueryRun> queries = ConcurrentHashMap.newKeySet();
    private boolean closed;

    private Engine(Builder builder) {
        workers = builder.workers;
        defaults = builder.defaults;
        random = builder.seed == null ? new SplittableRandom() : new SplittableRandom(builder.seed);
        Scheduler scheduler = new Scheduler(builder.clock, builder.sliceNanos, builder.laneChooser);
        scheduler.setFair(builder.isFair);
        scheduler.setShortQueryRows(builder.shortQueryRows);
        MemoryAccount memory = MemoryAccount.budget(builder.memoryBudget);
        SpillSpace spill =
                new SpillSpace(builder.spillDevices, Math.clamp(workers, 1, MAX_SPILL_FILES), builder.diskQuota);
        Announcer announcer = new Announcer(builder.listeners, builder.slowQueryTime);
        resources = new EngineResources(
                scheduler,
                new Workers(scheduler, workers, builder.whenIdle),
                new Threads(builder.threadFactory, builder.blockingThreads),
                new Admission(builder.mostRunning, builder.mostQueued),
                builder.startsSmallQueriesInline && workers > 0,
                memory,
                spill,
                builder.clock,
                new MemoryArbiter(memory),
                new EngineMonitor(builder.clock, spill, builder.recentQueries, announcer));
        try {
            resources.workers().start(resources.threads(), builder.executor);
        } catch (RuntimeException | Error failure) {
            close();
            throw failure;
        }
    }

    public static Builder builder() {
        return new Builder();
    }

    /** The options that {@link #start(Plan)} uses, to derive others from. */
    public QueryOptions options() {
        return defaults;
    }

    public Query start(Plan plan) {
        return start(plan, defaults);
    }

    public Query start(Plan plan, QueryOptions options) {
        return start(plan, Map.of(), options);
    }

    public Query start(Plan plan, Map<String, ? extends @Nullable Object> parameters) {
        return start(plan, parameters, defaults);
    }

    /**
     * Starts a query, with a Java value or null for each of the plan's {@linkplain Plan#parameters parameters}, and
     * returns within about a millisecond. Only a refusal is thrown here, of the plan, of the values or because the engine
     * is {@linkplain Builder#admission full}; failures reach the reader.
     */
    public Query start(Plan plan, Map<String, ? extends @Nullable Object> parameters, QueryOptions options) {
        RunSettings settings = options.toSettings(workers, Parameters.bind(plan.parameters(), parameters));
        NumberedNode planned = plan.planned();
        QueryRun run = new QueryRun(planned, resources, settings, nextRandom(), queries::remove);
        synchronized (this) {
            if (closed) {
                throw new IllegalStateException("the engine is closed");
            }
            queries.add(run);
        }
        run.start();
        return new Query(run, planned, options.label());
    }

    private synchronized SplittableRandom nextRandom() {
        return random.split();
    }

    /** Switches {@linkplain Builder#fairScheduling fair scheduling} on or off, also for the queries that are running. */
    public void setFairScheduling(boolean isOn) {
        resources.scheduler().setFair(isOn);
    }

    /** Changes {@link Builder#shortQueryRows}, also for the queries that are running. */
    public void setShortQueryRows(long rows) {
        resources.scheduler().setShortQueryRows(QueryOptions.atLeast(0, rows, "the rows of a short query"));
    }

    /** The heap that all queries together may hold. */
    public long memoryBudget() {
        return resources.memory().limit();
    }

    /**
     * Changes the budget, and returns at once. Running queries, paused ones too, then spill down to it; what they cannot
     * spill they may keep, up to the highest budget that they have run under.
     */
    public void setMemoryBudget(long bytes) {
        resources.arbiter().setBudget(QueryOptions.atLeast(1, bytes, "the memory budget"));
    }

    /** Live views of running and recent queries, waiting lanes, total waits and prepared plans. */
    public Monitor monitor() {
        return resources.monitor();
    }

    /** The memory that queries hold now. */
    public long memoryInUse() {
        return resources.memory().usedBytes();
    }

    /** The size of the spill files now. */
    public long diskInUse() {
        return resources.spill().usedBytes();
    }

    /** Cancels every query, and returns once they have been released and the engine's threads have ended. */
    @Override
    public void close() {
        if (resources.scheduler().isInsideLane()) {
            throw new IllegalStateException(
                    "an engine cannot be closed from inside one of its own sources or operators");
        }
        synchronized (this) {
            closed = true;
        }
        String why = "the engine was closed";
        resources.workers().beginClosing();
        queries.forEach(query -> query.cancel(why));
        queries.forEach(query -> query.close(why));
        resources.workers().stop();
        resources.threads().close();
        resources.spill().close();
        resources.memory().close();
    }

    /** The settings of an engine. */
    public static final class Builder {
        private int workers = Math.min(Limits.LANES.most(), Runtime.getRuntime().availableProcessors());
        private long memoryBudget = Runtime.getRuntime().maxMemory() / 5 * 2;
        private SpillDevice.Factory spillDevices = SpillDevice.filesIn(Path.of(System.getProperty("java.io.tmpdir")));
        private long diskQuota = 64L << 30;
        private QueryOptions defaults = QueryOptions.defaults();
        private long sliceNanos = TimeUnit.MILLISECONDS.toNanos(1);
        private LongSupplier clock = System::nanoTime;
        private @Nullable Long seed;
        private IntUnaryOperator laneChooser = runnable -> 0;
        private boolean isFair = true;
        private long shortQueryRows = 100;
        private int mostRunning = 4096;
        private int mostQueued;
        private @Nullable ThreadFactory threadFactory;
        private @Nullable Executor executor;
        private int blockingThreads = 16;
        private boolean startsSmallQueriesInline = true;
        private BooleanSupplier whenIdle = () -> false;
        private final List<QueryListener> listeners = new ArrayList<>();
        private int recentQueries = 100;
        private Duration slowQueryTime = Duration.ofSeconds(10);

        private Builder() {}

        /** The number of daemon threads, one per core by default. With 0, a thread that reads a query does the work. */
        public Builder workers(int count) {
            workers = QueryOptions.between(0, Limits.LANES, count, "the number of workers");
            return this;
        }

        /** Makes the engine's threads with the host's factory. By default they are daemons named {@code anabranch-*}. */
        public Builder threadFactory(ThreadFactory factory) {
            threadFactory = Objects.requireNonNull(factory);
            return this;
        }

        /**
         * Runs lanes on the host's executor instead of on threads of the engine's, as at most {@link #workers} tasks of a
         * slice each. Threads that wait for queries must not take up all of it. The engine never shuts it down.
         */
        public Builder executor(Executor hostExecutor) {
            executor = Objects.requireNonNull(hostExecutor);
            return this;
        }

        /** The most threads for sources that block and for subscribers, 16 by default. They start when first needed. */
        public Builder blockingThreads(int count) {
            blockingThreads = (int) QueryOptions.atLeast(1, count, "the number of threads for blocking work");
            return this;
        }

        /**
         * Whether the thread that starts a query over few rows runs its first slice, which is the default and several
         * times faster. Switch it off if rows must only ever be handled on workers. Even then, that thread may start and
         * close operators' factories and list the splits of sources that do not block.
         */
        public Builder startSmallQueriesInline(boolean isOn) {
            startsSmallQueriesInline = isOn;
            return this;
        }

        /**
         * Whether short and young queries go first and each query gets a share whatever its lanes, which is the default.
         * Otherwise all lanes take equal turns.
         */
        public Builder fairScheduling(boolean isOn) {
            isFair = isOn;
            return this;
        }

        /** A query goes ahead of all others until it has read more rows than this, 100 by default, or run for 1 ms. */
        public Builder shortQueryRows(long rows) {
            shortQueryRows = QueryOptions.atLeast(0, rows, "the rows of a short query");
            return this;
        }

        /**
         * How many queries may run at once, and how many more may wait for a place; by default 4,096 and none. Beyond
         * that {@code start} throws an {@code OVERLOADED} error. Queries over few rows pass, and take no place. Any other keeps its
         * place while its reader pauses, so one thread must not wait for a queued query while it leaves others unread.
         */
        public Builder admission(int running, int queued) {
            mostRunning = (int) QueryOptions.atLeast(1, running, "the number of running queries");
            mostQueued = (int) QueryOptions.atLeast(0, queued, "the number of queued queries");
            return this;
        }

        /** The heap that all queries together may hold; by default 40% of the JVM's maximum. Less means more spilling. */
        public Builder memoryBudget(long bytes) {
            memoryBudget = QueryOptions.atLeast(1, bytes, "the memory budget");
            return this;
        }

        /** Where spill files go; by default {@code java.io.tmpdir}. They are unlinked as soon as they are open. */
        public Builder spillDirectory(Path directory) {
            if (!Files.isDirectory(directory)) {
                throw new IllegalArgumentException("the spill directory " + directory + " is not a directory");
            }
            return spillDevices(SpillDevice.filesIn(directory));
        }

        /** Spills to the host's own storage, such as encrypted files, instead of a directory. */
        public Builder spillDevices(SpillDevice.Factory devices) {
            spillDevices = Objects.requireNonNull(devices);
            return this;
        }

        /** The most that spill files may take together, 64 GiB by default. A query that needs more fails. */
        public Builder diskQuota(long bytes) {
            diskQuota = QueryOptions.atLeast(0, bytes, "the disk quota");
            return this;
        }

        /** The options of queries that are started without any. */
        public Builder defaultOptions(QueryOptions options) {
            defaults = Objects.requireNonNull(options);
            return this;
        }

        /** Adds a listener, to be told when any query starts, spills in an exchange, or ends. */
        public Builder listener(QueryListener listener) {
            listeners.add(Objects.requireNonNull(listener));
            return this;
        }

        /** How many ended queries {@link Monitor#recentQueries} keeps, 100 by default. Each takes about 0.5 KiB. */
        public Builder recentQueries(int count) {
            recentQueries = (int) QueryOptions.atLeast(0, count, "the number of recent queries");
            return this;
        }

        /** A query that takes this long, 10 s by default, gets a warning from the logger {@code dev.anabranch.SlowQueries}. */
        public Builder slowQueryTime(Duration time) {
            QueryOptions.atLeast(0, TimeUnit.NANOSECONDS.convert(time), "a slow query's nanoseconds");
            slowQueryTime = time;
            return this;
        }

        /** How long a lane keeps its worker, 1 ms by default; zero means one step. Shorter is fairer and costs more. */
        public Builder slice(Duration time) {
            sliceNanos = QueryOptions.atLeast(0, TimeUnit.NANOSECONDS.convert(time), "the slice's nanoseconds");
            return this;
        }

        /** The source of nanoseconds for slices, deadlines and profiles; by default {@link System#nanoTime}. */
        public Builder clock(LongSupplier nanos) {
            clock = Objects.requireNonNull(nanos);
            return this;
        }

        /** Fixes the seeds of hashes and samples, which by default are random so that no keys collide every time. */
        public Builder seed(long value) {
            seed = value;
            return this;
        }

        /**
         * Replaces fair scheduling with a function from the number of runnable lanes to the index of the next to run,
         * oldest first. With no workers, a fixed seed and zero slices, this makes a run repeat exactly.
         */
        public Builder laneChooser(IntUnaryOperator chooser) {
            laneChooser = Objects.requireNonNull(chooser);
            isFair = false;
            return this;
        }

        /**
         * Runs an action on a thread that has found no runnable lane, which sleeps unless it returns true. With no
         * workers, that is where a simulation completes a source's future, or throws to the reader because
         * nothing is left that could wake a lane.
         */
        public Builder whenIdle(BooleanSupplier action) {
            whenIdle = Objects.requireNonNull(action);
            return this;
        }

        public Engine build() {
            return new Engine(this);
        }
    }
}
