package dev.anabranch;

import dev.anabranch.error.Limits;
import dev.anabranch.execution.RunSettings;
import dev.anabranch.operator.OperatorInterceptor;
import dev.anabranch.type.ParameterValues;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How one query runs. Immutable: each {@code with} method gives a changed copy. No option changes the answer. */
public final class QueryOptions {
    private static final QueryOptions DEFAULTS = new QueryOptions();

    private static final double MOST_WEIGHT = 1000;

    private int maxLanes;
    private boolean forceParallel;
    private int batchRows = 4096;
    private long fuseAfterRows = 2_000_000;
    private long memoryLimit = Long.MAX_VALUE;
    private @Nullable Duration deadline;
    private double weight = 1;
    private @Nullable Consumer<Runnable> sliceHook;
    private int pageBytes = 64 << 10;
    private int channelDepth = 4;
    private long overflowAllowance = 4 << 20;
    private boolean breaksDeadlocks = true;
    private boolean isAdmitted;
    private String label = "";
    private @Nullable OperatorInterceptor interceptor;
    private boolean hasTimeline;

    private QueryOptions() {}

    public static QueryOptions defaults() {
        return DEFAULTS;
    }

    /** The most lanes that a pipeline gets, unless an exchange fixes its number. By default, one per worker. */
    public QueryOptions withMaxLanes(int lanes) {
        return with(copy -> copy.maxLanes = between(1, Limits.LANES, lanes, "the number of lanes"));
    }

    /** Gives every pipeline that can run in parallel this many lanes, however small its input. Meant for tests. */
    public QueryOptions withForcedLanes(int lanes) {
        return withMaxLanes(lanes).with(copy -> copy.forceParallel = true);
    }

    /** Fails the query if it has not finished this long after its start. By default it may run for ever. */
    public QueryOptions withDeadline(Duration time) {
        return with(copy -> copy.deadline = Objects.requireNonNull(time));
    }

    /**
     * The query's share of the workers beside queries that have used as much CPU: with 2 it gets twice as much. From
     * 0.001 to 1,000, and 1 by default.
     */
    public QueryOptions withWeight(double share) {
        if (!(share >= 1 / MOST_WEIGHT && share <= MOST_WEIGHT)) {
            throw new IllegalArgumentException("a query's weight must be from 0.001 to 1000, not " + share);
        }
        return with(copy -> copy.weight = share);
    }

    /**
     * Wraps each slice, and whatever else calls the host's code for this query, so that a transaction or logging
     * context reaches whichever thread does the work. The hook must run its argument once, on the calling thread. What
     * it throws fails the query.
     */
    public QueryOptions withSliceHook(Consumer<Runnable> aroundSlice) {
        return with(copy -> copy.sliceHook = Objects.requireNonNull(aroundSlice));
    }

    /** The most memory that the query may hold; by default, the engine's whole budget. */
    public QueryOptions withMemoryLimit(long bytes) {
        return with(copy -> copy.memoryLimit = atLeast(1, bytes, "the memory limit"));
    }

    /** Records when each lane runs and waits, for the profile's page. It takes a few KiB a lane, and is off by default. */
    public QueryOptions withTimeline(boolean isOn) {
        return with(copy -> copy.hasTimeline = isOn);
    }

    /** The host's own name for the query, such as a transaction id. It appears in logs and events, so keep values out of it. */
    public QueryOptions withLabel(String text) {
        return with(copy -> copy.label = Objects.requireNonNull(text));
    }

    /** The rows in a batch, 4,096 by default. Smaller batches cost more calls; larger ones leave the cache. */
    public QueryOptions withBatchRows(int rows) {
        return with(copy -> copy.batchRows = between(1, Limits.BATCH_ROWS, rows, "the rows in a batch"));
    }

    /**
     * How many rows expressions of one shape must see, over all queries, before they get a fused loop; 2 million by
     * default. A fused loop is faster, but only after the JVM has compiled it.
     */
    public QueryOptions withFusionAfter(long rows) {
        return with(copy -> copy.fuseAfterRows = atLeast(0, rows, "the rows before fusion"));
    }

    /**
     * The most bytes in a packet, 64 KiB by default. Smaller pages cost more hand-overs. An exchange of many lanes
     * shrinks its pages if its channels could otherwise take much of the memory limit.
     */
    public QueryOptions withPageBytes(int bytes) {
        return with(copy -> copy.pageBytes = between(1, Limits.VALUE_BYTES, bytes, "the page size"));
    }

    /** The packets that a channel holds before its producer waits, 4 by default. More smooth out uneven lanes. */
    public QueryOptions withChannelDepth(int packets) {
        return with(copy -> copy.channelDepth = (int) atLeast(1, packets, "the channel depth"));
    }

    /** The memory that breaking deadlocks may use before it turns to disk, 4 MiB by default. */
    public QueryOptions withOverflowAllowance(long bytes) {
        return with(copy -> copy.overflowAllowance = atLeast(0, bytes, "the overflow allowance"));
    }

    /** Has every operator started through a function, which is how the test kit watches and disturbs them. */
    public QueryOptions withInterceptor(OperatorInterceptor starter) {
        return with(copy -> copy.interceptor = Objects.requireNonNull(starter));
    }

    /** Starts the query even past the engine's limit on running ones: for one that a running query waits for. */
    public QueryOptions withoutAdmissionLimit() {
        return with(copy -> copy.isAdmitted = true);
    }

    /** Lets deadlocks hang, to show that tests would notice. */
    QueryOptions withoutDeadlockBreaking() {
        return with(copy -> copy.breaksDeadlocks = false);
    }

    String label() {
        return label;
    }

    RunSettings toSettings(int workers, ParameterValues parameters) {
        return new RunSettings(
                maxLanes > 0 ? maxLanes : Math.max(1, workers),
                forceParallel,
                batchRows,
                fuseAfterRows,
                memoryLimit,
                deadline,
                weight,
                sliceHook,
                pageBytes,
                channelDepth,
                overflowAllowance,
                breaksDeadlocks,
                isAdmitted,
                interceptor,
                label,
                hasTimeline,
                parameters);
    }

    private QueryOptions with(Consumer<QueryOptions> change) {
        QueryOptions copy = new QueryOptions();
        copy.maxLanes = maxLanes;
        copy.forceParallel = forceParallel;
        copy.batchRows = batchRows;
        copy.fuseAfterRows = fuseAfterRows;
        copy.memoryLimit = memoryLimit;
        copy.deadline = deadline;
        copy.weight = weight;
        copy.sliceHook = sliceHook;
        copy.pageBytes = pageBytes;
        copy.channelDepth = channelDepth;
        copy.overflowAllowance = overflowAllowance;
        copy.breaksDeadlocks = breaksDeadlocks;
        copy.isAdmitted = isAdmitted;
        copy.label = label;
        copy.interceptor = interceptor;
        copy.hasTimeline = hasTimeline;
        change.accept(copy);
        return copy;
    }

    static int between(int least, Limits limit, int value, String what) {
        if (value > limit.most()) {
            throw new IllegalArgumentException(what + " must be at most " + limit.most() + ", not " + value);
        }
        return (int) atLeast(least, value, what);
    }

    static long atLeast(long least, long value, String what) {
        if (value < least) {
            throw new IllegalArgumentException(what + " must be at least " + least + ", not " + value);
        }
        return value;
    }
}
