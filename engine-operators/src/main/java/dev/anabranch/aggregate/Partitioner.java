package dev.anabranch.aggregate;

import dev.anabranch.key.Buckets;
import dev.anabranch.spill.RowCodec;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.Scratch;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends one lane's rows of one kind to their partitions. It first stages enough of them for each partition to get a good many at
 * once, since one batch has only a few for each. For one thread.
 */
final class Partitioner {
    /** A row's partition, and its place in the order. */
    private static final int INDEX_BYTES = 2 * Integer.BYTES;

    private final GroupStates states;
    private final RowKind kind;
    private final Sizes sizes;
    private final int laneCount;
    private final Supplier<Partitions> target;
    private final RowCodec codec = new RowCodec();
    private @Nullable BatchBuffer staged;
    private int[] partitionOfRow = Scratch.NO_INTS;
    private @Nullable Buckets buckets;
    private long stagedBytes;
    private long chargedBytes;

    Partitioner(GroupStates states, RowKind kind, Sizes sizes, int laneCount, Supplier<Partitions> target) {
        this.states = states;
        this.kind = kind;
        this.sizes = sizes;
        this.laneCount = laneCount;
        this.target = target;
    }

    /** Takes a batch and the hashes of its rows, whose low bits choose, since tables use the high ones. */
    void add(Batch rows, long[] hashes) {
        int mask = target.get().count() - 1;
        long mostBytes = sizes.stagingBytes(laneCount);
        for (int from = 0, count; from < rows.rowCount(); from += count) {
            count = codec.measure(rows, null, from, rows.rowCount() - from, Sizes.FREE_STAGING_BYTES / 4);
            long bytes = codec.plainBytes() + (long) INDEX_BYTES * count;
            if (stagedBytes + bytes > mostBytes) {
                drain();
            }
            if (staged == null) {
                staged = new BatchBuffer(states.schemaOf(kind));
            }
            int at = staged.rowCount();
            partitionOfRow = Scratch.atLeast(partitionOfRow, at + count);
            for (int i = 0; i < count; i++) {
                partitionOfRow[at + i] = (int) hashes[from + i] & mask;
            }
            staged.append(rows, null, from, count);
            stagedBytes += bytes;
        }
        charge();
    }

    /** Arrays double as they grow, so what is free may take twice its size. */
    private void charge() {
        long held = staged == null ? 0 : staged.retainedBytes() + (long) INDEX_BYTES * partitionOfRow.length;
        long more = held - 2 * Sizes.FREE_STAGING_BYTES - chargedBytes;
        if (more > 0) {
            sizes.memory().reserve(more);
            chargedBytes += more;
        }
    }

    long chargedBytes() {
        return chargedBytes;
    }

    /** Sends on what is staged. */
    void drain() {
        if (staged == null || staged.rowCount() == 0) {
            return;
        }
        Partitions partitions = target.get();
        Batch rows = staged.batch();
        if (buckets == null) {
            buckets = new Buckets(Sizes.MOST_PARTITIONS);
        }
        buckets.fill(partitionOfRow, rows.rowCount());
        long mostBytes = sizes.fragmentBytes();
        for (int i = 0; i < partitions.count(); i++) {
            for (int from = buckets.start(i); from < buckets.end(i); ) {
                from += codec.pack(rows, buckets.rows(), from, buckets.end(i) - from, mostBytes);
                partitions.add(i, kind, codec);
            }
        }
        staged.clear();
        stagedBytes = 0;
    }

    /** Drops its buffers, with whatever has not been drained. */
    void release() {
        staged = null;
        stagedBytes = 0;
        partitionOfRow = Scratch.NO_INTS;
        buckets = null;
        sizes.memory().release(chargedBytes);
        chargedBytes = 0;
    }
}
