package dev.anabranch.aggregate;

import dev.anabranch.key.KeyHasher;
import dev.anabranch.loop.Projection;
import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.store.RowReader;
import dev.anabranch.store.RowStore;
import dev.anabranch.type.Hashing;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Selector;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Folds batches into a table of groups, and sends to partitions what the table is not to take: rows whose group it
 * lacks, or, in a <em>flush</em>, its own groups. For one thread.
 */
final class Reducer {
    private static final int SLOTS_PER_GROUP = 4;

    private final OperatorContext context;
    private final GroupStates states;
    private final Sizes sizes;
    private final int laneCount;
    private final GroupTable table;
    private final GroupCache cache;
    private final Map<RowKind, GroupFolder> folders = new EnumMap<>(RowKind.class);
    private final Partitioner forValues;
    private final Partitioner forGroups;
    private final RowReader reader;
    private final KeyHasher hasher;
    private final Selector selector = new Selector();
    private @Nullable Projection values;
    private long seed;
    private boolean hasSent;
    private boolean isFlushing;
    private int flushPosition;

    /** {@code target} gives the partitions, and is asked only once there is something to send. */
    Reducer(OperatorContext context, int laneCount, GroupStates states, Supplier<Partitions> target) {
        this.context = context;
        this.states = states;
        this.laneCount = laneCount;
        sizes = new Sizes(context.memory());
        table = new GroupTable(states, context.memory());
        cache = new GroupCache(table, states.keyCount(), sizes, laneCount, context.fuseAfterRows());
        forValues = new Partitioner(states, RowKind.VALUES, sizes, laneCount, target);
        forGroups = new Partitioner(states, RowKind.GROUPS, sizes, laneCount, target);
        reader = new RowReader(states.layout(), context.batchRows());
        hasher = KeyHasher.ofLeading(states.keyCount());
        setLevel(0);
    }

    /** Says, while the table is empty, how often the coming rows have been partitioned, so that it uses another hash. */
    void setLevel(int level) {
        seed = Hashing.ofWord(context.seed(), level);
        table.setSeed(seed);
    }

    RowStore groups() {
        return table.store();
    }

    long tableBytes() {
        return table.bytes() + cache.bytes();
    }

    /** Whether groups are being found without a hash. */
    boolean isIndexed() {
        return cache.isActive();
    }

    long maxTableBytes() {
        return sizes.tableBytes(laneCount);
    }

    /** Whether it should start no more groups, given how large a table is wanted. */
    boolean isFull(long wantedBytes) {
        return states.keyCount() > 0 && table.bytes() > Math.min(wantedBytes, maxTableBytes());
    }

    /** Whether its groups' text has grown, or its share has shrunk, so far that it should be flushed. */
    boolean isOversized() {
        return groups().rowCount() > 1 && tableBytes() > 3 * maxTableBytes() + MemoryAccount.PAGE_BYTES;
    }

    /** How many of some rows to add at once, so that a small table does not grow far past its bound. */
    int rowsAtOnce(Batch batch, int from) {
        long bytes = maxTableBytes() / 2;
        long bytesPerGroup = (long) Long.BYTES * (states.layout().width() + SLOTS_PER_GROUP);
        long count = Math.min(Math.min(batch.rowCount() - from, context.batchRows()), bytes / bytesPerGroup);
        return batch.rowsWithin(from, (int) Math.max(1, count), bytes);
    }

    private GroupFolder folder(RowKind kind) {
        GroupFolder folder = folders.get(kind);
        if (folder == null) {
            folder = new GroupFolder(states.folding(kind), context.fuseAfterRows());
            folders.put(kind, folder);
        }
        return folder;
    }

    /** Folds in a batch. Returns the number of rows, in which a run of equal keys that was noticed counts as one. */
    int add(RowKind kind, Batch batch) {
        long repeatsBefore = table.repeats();
        GroupFolder folder = folder(kind);
        fold(folder, batch, cache.findOrAdd(folder.keysOf(batch)));
        return batch.rowCount() - (int) (table.repeats() - repeatsBefore);
    }

    /** Folds in input rows whose one key is NULL. */
    void addToNullGroup(Batch batch) {
        GroupFolder folder = folder(RowKind.INPUT);
        fold(folder, batch, table.findOrAddNull(folder.keysOf(batch)));
    }

    private void fold(GroupFolder folder, Batch batch, int[] addresses) {
        table.noteReplacedText(folder.fold(batch, addresses, groups()), reader);
    }

    /**
     * Folds in the rows whose groups the table has, sends on the others, and returns their number. Unless {@code exact},
     * a few are sent on although their group is there, which is quicker.
     */
    int addKnown(RowKind kind, Batch batch, boolean exact) {
        GroupFolder folder = folder(kind);
        GroupIndex.Found found = table.find(folder.keysOf(batch), exact);
        int missing = batch.rowCount() - found.count();
        if (found.count() > 0) {
            fold(folder, selector.select(batch, found.rows(), found.count()), found.addresses());
        }
        if (missing > 0) {
            send(kind, selector.select(batch, found.missingRows(), missing), found.missingHashes());
        }
        return missing;
    }

    /**
     * Sends on input rows without looking for their groups, but each run of equal keys as one group. The table must be
     * empty. Returns what {@link #add} does.
     */
    int pass(Batch batch) {
        GroupFolder folder = folder(RowKind.INPUT);
        Batch keys = folder.keysOf(batch);
        int[] addresses = table.addRuns(keys);
        if (addresses == null) {
            send(RowKind.INPUT, batch, hasher.hash(keys, seed));
            return batch.rowCount();
        }
        fold(folder, batch, addresses);
        int runs = (int) groups().rowCount();
        do {
            flush();
        } while (isFlushing);
        return runs;
    }

    private void send(RowKind kind, Batch rows, long[] hashes) {
        hasSent = true;
        if (kind != RowKind.INPUT) {
            (kind == RowKind.GROUPS ? forGroups : forValues).add(rows, hashes);
            return;
        }
        if (values == null) {
            values = new Projection(states.values(), context.fuseAfterRows());
        }
        forValues.add(values.apply(rows), hashes);
    }

    /** Sees to it that there is a group with these Java values as its keys. */
    void addEmptyGroup(List<Object> keys) {
        Vector[] columns = new Vector[keys.size()];
        Arrays.setAll(columns, i -> VectorBuffer.constant(states.layout().type(i), keys.get(i)));
        table.findOrAdd(Batch.of(1, columns));
    }

    /** Whether it is the only lane and has every group in a table of a page or less, which leaves nothing to merge. */
    boolean isWhole() {
        return laneCount == 1 && !hasSent && tableBytes() <= Math.min(MemoryAccount.PAGE_BYTES, maxTableBytes());
    }

    /** Whether a flush is under way, during which nothing may be added. */
    boolean isFlushing() {
        return isFlushing;
    }

    /** Starts a flush of the groups from a position on; those before it are dropped. */
    void startFlushAt(int position) {
        isFlushing = true;
        flushPosition = position;
    }

    /** Starts a flush or goes on with it, for one batch of groups. */
    void flush() {
        Batch groups = reader.readFrom(groups(), flushPosition);
        isFlushing = groups != null;
        flushPosition = groups == null ? 0 : reader.positionAfter();
        if (groups == null) {
            clearTable();
        } else {
            send(RowKind.GROUPS, groups, hasher.hash(groups, seed));
        }
    }

    /** The next table is likely to be as large as this one, which saves growing it step by step. */
    void clearTable() {
        long bytes = Math.min(Sizes.CACHED_TABLE_BYTES, maxTableBytes());
        table.clear(Math.min(groups().rowCount(), bytes / (2 * SLOTS_PER_GROUP * Long.BYTES)));
        cache.forget();
    }

    /** Sees to it that all that has been sent is in the partitions. */
    void drain() {
        forValues.drain();
        forGroups.drain();
    }

    long stagingBytes() {
        return forValues.chargedBytes() + forGroups.chargedBytes();
    }

    void spillStaging() {
        drain();
        releaseStaging();
    }

    private void releaseStaging() {
        forValues.release();
        forGroups.release();
    }

    void close() {
        table.clear(0);
        cache.forget();
        releaseStaging();
    }
}
