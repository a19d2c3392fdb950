package dev.anabranch.join;

import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.store.RowStore;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import org.jspecify.annotations.Nullable;

/**
 * Right rows in memory, for a hash or nested-loop join. One thread adds rows, or merges in other tables; then many may
 * probe. The index is chosen once all keys have been seen, but room for it is reserved as rows come, so that a table
 * which will not fit is found out while it can still spill.
 */
final class JoinTable {
    static final int INDEX_BYTES_PER_ROW = 16;

    final JoinShape shape;

    /** The rows that can match. */
    final StoredRows rows;

    /** The rows that cannot, because a key is NULL. */
    final StoredRows unkeyed;

    final LazyRuns runs = new LazyRuns(this);

    private final MemoryAccount memory;
    private final KeyedRows keyed;
    private long[] keys = Scratch.NO_LONGS;
    private long minKey = Long.MAX_VALUE;
    private long maxKey = Long.MIN_VALUE;
    private long indexBytes;
    private @Nullable JoinIndex index;

    JoinTable(JoinShape shape) {
        this.shape = shape;
        memory = shape.context.memory();
        keyed = new KeyedRows(shape.spec);
        rows = new StoredRows(shape, shape.hasKeys());
        unkeyed = new StoredRows(shape, false);
    }

    /** Adds rows that have the stored columns, and perhaps their marks. */
    void add(Batch batch) {
        int count = keyed.find(batch);
        int[] listed = count == batch.rowCount() ? null : keyed.rows();
        rows.store.append(batch, listed, 0, count);
        if (shape.hasKeys()) {
            memory.reserve((long) INDEX_BYTES_PER_ROW * count);
            indexBytes += (long) INDEX_BYTES_PER_ROW * count;
        }
        if (shape.hasIntegerKey) {
            keys = Scratch.atLeast(keys, count);
            batch.column(0).readLongs(listed, 0, count, keys, 0);
            widenRange(keys, count);
        }
        if (listed != null && shape.keepsUnkeyed) {
            int others = keyed.findOthers(batch);
            unkeyed.store.append(batch, keyed.rows(), 0, others);
        }
    }

    private void widenRange(long[] values, int count) {
        long min = minKey;
        long max = maxKey;
        for (int i = 0; i < count; i++) {
            min = Math.min(min, values[i]);
            max = Math.max(max, values[i]);
        }
        minKey = min;
        maxKey = max;
    }

    /** Takes over the rows of a table that has no index, and is not used again. */
    void absorb(JoinTable other) {
        rows.store.absorb(other.rows.store);
        unkeyed.store.absorb(other.unkeyed.store);
        indexBytes += other.indexBytes;
        minKey = Math.min(minKey, other.minKey);
        maxKey = Math.max(maxKey, other.maxKey);
    }

    /** About the memory that it takes, with the room for an index that has yet to be made. */
    long bytes() {
        return rows.store.bytes() + unkeyed.store.bytes() + indexBytes;
    }

    /** The index, which takes about as much as was reserved for it, or up to {@code spareBytes} more to be faster. */
    synchronized JoinIndex index(long spareBytes) {
        if (index == null) {
            memory.release(indexBytes);
            indexBytes = 0;
            index = newIndex(rows.store, spareBytes);
        }
        return index;
    }

    /** An index, yet to be built, of rows that start with this table's keys and end with a spare word. */
    JoinIndex newIndex(RowStore store, long spareBytes) {
        return shape.hasIntegerKey && DenseIndex.suits(minKey, maxKey, store.rowCount(), spareBytes)
                ? new DenseIndex(store, memory, minKey, maxKey)
                : new HashedIndex(
                        store,
                        memory,
                        shape.leftKeys.length,
                        shape.context.seed(),
                        suitsSketch(store.rowCount(), spareBytes));
    }

    private boolean suitsSketch(long count, long spareBytes) {
        return shape.startsWithIntegerKey
                && count <= KeySketch.MAX_KEYS
                && 2 * Long.BYTES * KeySketch.wordsFor(count) <= spareBytes;
    }

    synchronized void clear() {
        runs.clear();
        if (index != null) {
            index.close();
            index = null;
        }
        memory.release(indexBytes);
        indexBytes = 0;
        rows.store.clear();
        unkeyed.store.clear();
    }
}
