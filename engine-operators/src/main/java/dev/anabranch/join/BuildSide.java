package dev.anabranch.join;

import dev.anabranch.operator.Input;
import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorFactory;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The right input of a hash or nested-loop join, shared by its lanes: a {@link JoinTable} for as long as memory lasts.
 * The table may be <em>evicted</em> at any time until every lane has probed it. Its rows then move to partitions on disk,
 * marks and all, and its memory is freed once no lane uses it. Thread-safe.
 */
final class BuildSide implements OperatorFactory {
    /** A table that takes less than one in this many of the query's bytes stays, since spilling needs memory too. */
    private static final int LEAST_PART_OF_SHARE = 32;

    final JoinShape shape;
    final JoinTable table;
    final Reliance reliance;
    final ProbeBarrier barrier = new ProbeBarrier();

    /** Whether one lane has it to itself. */
    private final boolean isPrivate;

    /** What has been stored so far, by sinks that have finished or not. */
    private final AtomicLong storedBytes = new AtomicLong();

    private volatile int sinkLanes = 1;
    private int sinksDone;
    private volatile int users;
    private volatile long tableBytes;
    private volatile @Nullable Eviction eviction;

    BuildSide(OperatorContext context, JoinSpec spec, Reliance reliance, boolean isPrivate) {
        this.reliance = spec.kind().tracksRight() ? Reliance.NONE : reliance;
        this.isPrivate = isPrivate;
        shape = new JoinShape(context, spec);
        table = new JoinTable(shape);
    }

    @Override
    public Operator openSink(int input, LaneContext lane) {
        return newSink(lane.input(0), lane.laneCount());
    }

    Operator newSink(Input input, int laneCount) {
        sinkLanes = laneCount;
        return new TableBuild(this, input, laneCount);
    }

    @Override
    public Operator open(LaneContext lane) {
        barrier.enter(lane.handle(), isPrivate ? 1 : lane.laneCount());
        return new TableJoin(this, lane);
    }

    private long share() {
        return shape.context.memory().share() / (isPrivate ? sinkLanes : 1);
    }

    /** Counts what a sink has stored. Nested loops cannot let go of a table in the middle of a batch, so theirs stays small. */
    void countStored(long bytes) {
        if (storedBytes.addAndGet(bytes)
                        > (shape.hasKeys() ? SpillSizes.MAX_TABLE_BYTES : SpillSizes.mostPinned(share()))
                && mayEvict()) {
            evict();
        }
    }

    boolean mayEvict() {
        return eviction != null
                || (storedBytes.get() > share() / LEAST_PART_OF_SHARE && !shape.spec.isUncorrelatedScalar());
    }

    /** Evicts the table, unless every lane has probed it. */
    synchronized void evict() {
        if (eviction == null && barrier.divert()) {
            SpillSizes sizes = new SpillSizes(shape.context.memory(), sinkLanes);
            eviction = new Eviction(
                    table,
                    sinksDone == (isPrivate ? 1 : sinkLanes) ? sizes.fanOutFor(tableBytes) : sizes.fanOut(),
                    sizes);
        }
    }

    /** Null unless the table has been evicted. */
    @Nullable
    Eviction eviction() {
        return eviction;
    }

    /** Takes over a sink's rows. */
    synchronized void add(JoinTable rows) {
        sinksDone++;
        table.absorb(rows);
        tableBytes = table.bytes();
    }

    /** Begins a lane's use of the table, unless that has been evicted. */
    synchronized boolean tryUse() {
        if (eviction == null) {
            users++;
        }
        return eviction == null;
    }

    synchronized void endUse() {
        if (--users == 0 && eviction == null && barrier.isOver()) {
            clearTable();
        }
    }

    /** The part of the table for which one of its users answers. */
    long spillableBytesPerUser() {
        return mayEvict() ? tableBytes / Math.max(1, users) : 0;
    }

    /** Moves a batch of an evicted table to disk; returns false if there is none that can move now. */
    boolean moveRows() {
        return tableBytes > 0 && moveBatch();
    }

    private synchronized boolean moveBatch() {
        // Marks move with their rows, so they have to be final.
        if (eviction == null || (users > 0 && shape.spec.kind().tracksRight() && !barrier.isOver())) {
            return false;
        } else if (eviction.moveBatch()) {
            return true;
        } else if (users == 0) {
            clearTable();
            eviction.rewind();
        }
        return false;
    }

    private void clearTable() {
        table.clear();
        tableBytes = 0;
    }

    @Override
    public long spillableBytes() {
        return users == 0 && mayEvict() ? tableBytes : 0;
    }

    @Override
    public synchronized void spill() {
        if (users == 0) {
            evict();
            if (eviction == null) {
                clearTable();
            }
            moveRows();
        }
    }

    @Override
    public synchronized void close() {
        clearTable();
        if (eviction != null) {
            eviction.close();
        }
    }
}
