package dev.anabranch.aggregate;

import dev.anabranch.key.Buckets;
import dev.anabranch.key.KeyHasher;
import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.spill.Spiller;
import dev.anabranch.store.RowQueue;
import dev.anabranch.store.RowReader;
import dev.anabranch.store.RowStore;
import dev.anabranch.type.Hashing;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Folds batches into a table of groups. When the table is full, or memory is short, it <em>flushes</em> the groups
 * into partitions by hash and starts afresh; the partitions can spill. For one thread.
 */
final class Reducer {
    static final int PARTITIONS = 64;

    /** A table of about this size stays in the cache. */
    static final long CACHED_BYTES = 4 << 20;

    /** All lanes' tables together take at most this fraction of the memory limit. */
    private static final int SHARE_OF_MEMORY = 8;

    private static final int SLOTS_PER_GROUP = 4;

    private final OperatorContext context;
    private final GroupStates states;
    private final long maxTableBytes;
    private final GroupTable table;
    private final GroupCache cache;
    private final GroupFolder folder;
    private final RowReader reader;
    private final RowReader spillReader;
    private final Spiller spiller;
    private final KeyHasher hasher;
    private final Buckets buckets = new Buckets(PARTITIONS);
    private Map<Integer, RowQueue> partitions = new HashMap<>();
    private long partitionBytes;
    private @Nullable RowQueue spilling;
    private int level;
    private boolean isFlushing;
    private int flushPosition;

    Reducer(
            OperatorContext context,
            int laneCount,
            GroupStates states,
            GroupStates.Folding folding,
            long idealTableBytes) {
        this.context = context;
        this.states = states;
        maxTableBytes = Math.min(idealTableBytes, context.memory().share() / SHARE_OF_MEMORY / laneCount);
        table = new GroupTable(states, context.memory(), context.seed());
        cache = new GroupCache(table, context.fuseAfterRows());
        folder = new GroupFolder(folding, context.fuseAfterRows());
        reader = new RowReader(states.layout(), context.batchRows());
        spillReader = new RowReader(states.layout(), context.batchRows());
        spiller = context.spill().newSpiller();
        hasher = KeyHasher.ofLeading(states.keyCount());
    }

    /** Says how often the coming rows have been partitioned already, so that the next time uses another hash. */
    void setLevel(int newLevel) {
        level = newLevel;
    }

    RowStore groups() {
        return table.store();
    }

    long tableBytes() {
        return table.bytes();
    }

    boolean isFull() {
        return table.bytes() > maxTableBytes;
    }

    /** Whether flushing would free enough to matter. A handful of groups also could not be partitioned for ever. */
    boolean isWorthFlushing() {
        return groups().rowCount() > PARTITIONS
                || ((level == 0 || groups().rowCount() > 1) && groups().bytes() > MemoryAccount.PAGE_BYTES);
    }

    /** How many of a batch's rows to add at once, so that a small table does not grow far past its share. */
    int rowsAtOnce(Batch batch) {
        long bytesPerGroup = (long) Long.BYTES * (states.layout().width() + SLOTS_PER_GROUP);
        return (int) Math.min(batch.rowCount(), Math.max(1, maxTableBytes / bytesPerGroup));
    }

    /**
     * Folds in a batch. Without {@code lookUp} each run of equal keys starts a group, which is quicker if few would
     * meet. Returns the number of rows, in which a run that was noticed counts as one.
     */
    int add(Batch batch, boolean lookUp) {
        long repeatsBefore = table.repeats();
        Batch keys = folder.keysOf(batch);
        int[] addresses = lookUp ? cache.findOrAdd(keys) : table.addAll(keys);
        folder.fold(batch, addresses, groups());
        return batch.rowCount() - (int) (table.repeats() - repeatsBefore);
    }

    /** Sees to it that there is a group with these Java values as its keys. */
    void addEmptyGroup(List<Object> keys) {
        Vector[] columns = new Vector[keys.size()];
        Arrays.setAll(columns, i -> VectorBuffer.constant(states.layout().type(i), keys.get(i)));
        table.findOrAdd(Batch.of(1, columns));
    }

    /** Whether a flush is under way, during which nothing may be added. */
    boolean isFlushing() {
        return isFlushing;
    }

    /** Starts a flush or goes on with it, for one batch of groups. */
    void flush() {
        Batch groups = reader.readFrom(groups(), flushPosition);
        isFlushing = groups != null;
        flushPosition = groups == null ? 0 : reader.positionAfter();
        if (groups == null) {
            clearTable();
            return;
        }
        buckets.fillByHash(hasher.hash(groups, Hashing.ofWord(context.seed(), level)), groups.rowCount());
        for (int i = 0; i < PARTITIONS; i++) {
            if (buckets.end(i) > buckets.start(i)) {
                RowQueue partition =
                        partitions.computeIfAbsent(i, unused -> new RowQueue(states.layout(), context.memory()));
                partitionBytes -= partition.bytes();
                partition.add(groups, buckets.rows(), buckets.start(i), buckets.end(i) - buckets.start(i));
                // All partitions take their next page at about the same time, which could double them in one step.
                while (partition.bytes() > 0 && context.memory().isShort()) {
                    partition.spill(spillReader, spiller);
                }
                partitionBytes += partition.bytes();
            }
        }
    }

    /** The next table is likely to be as large as this one, which saves growing it step by step. */
    void clearTable() {
        long fitting = Math.min(maxTableBytes, CACHED_BYTES) / (2 * SLOTS_PER_GROUP * Long.BYTES);
        table.clear(Math.min(groups().rowCount(), fitting));
        cache.forget();
    }

    boolean hasPartitions() {
        return !partitions.isEmpty();
    }

    /** Gives up the partitions that have rows, by their numbers. */
    Map<Integer, RowQueue> takePartitions() {
        Map<Integer, RowQueue> taken = partitions;
        partitions = new HashMap<>();
        partitionBytes = 0;
        spilling = null;
        return taken;
    }

    long partitionBytes() {
        return partitionBytes;
    }

    /** Spills a page of the largest partition, or flushes if the table may be flushed and holds more. */
    void spill(boolean mayFlush) {
        if (mayFlush && table.bytes() > partitionBytes) {
            flush();
            return;
        }
        if (spilling == null || spilling.bytes() == 0) {
            spilling = Collections.max(partitions.values(), Comparator.comparingLong(RowQueue::bytes));
        }
        partitionBytes -= spilling.bytes();
        spilling.spill(spillReader, spiller);
        partitionBytes += spilling.bytes();
    }

    void close() {
        table.clear(0);
        partitions.values().forEach(RowQueue::dropMemory);
    }
}
