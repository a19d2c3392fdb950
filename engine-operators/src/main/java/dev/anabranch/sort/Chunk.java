package dev.anabranch.sort;

import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.spill.PageShelf;
import dev.anabranch.spill.RowCodec;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Unpacked rows that are few enough to sort or partition in one step, and all that it takes to. For one thread. */
public final class Chunk {
    private final KeyRanks keys;
    private final MemoryAccount memory;
    private final BatchBuffer buffer;
    private final RowCodec codec = new RowCodec();
    private final RankedRows ranked = new RankedRows();
    private final RowSorter sorter;
    private final Partitioner partitioner;
    private long weight;
    private long reservedBytes;

    Chunk(Schema schema, KeyRanks keys, MemoryAccount memory) {
        this.keys = keys;
        this.memory = memory;
        buffer = new BatchBuffer(schema);
        sorter = new RowSorter(keys, ranked);
        partitioner = new Partitioner(keys, ranked);
        charge();
    }

    /** The rows as they lie. */
    public Batch batch() {
        return buffer.batch();
    }

    /** The row numbers as they were last sorted or partitioned. */
    public int[] order() {
        return ranked.rows;
    }

    public int rowCount() {
        return buffer.rowCount();
    }

    public RowCodec codec() {
        return codec;
    }

    /** Sets these bits at each place of the order whose row differs in a key from the row before. */
    public void markChanges(int key, byte[] marks, byte bits) {
        keys.markChanges(batch(), key, ranked.rows, rowCount(), ranked.ranks, marks, bits);
    }

    long weight() {
        return weight;
    }

    /** Copies as many of these rows, at least one, as keep it near this weight, and returns how many. */
    int add(Batch batch, int @Nullable [] rows, int from, int count, long mostWeight) {
        long room = Math.max(0, mostWeight - weight);
        int most = (int) Math.min(count, 1 + room / Sizes.weight(1, (long) Integer.BYTES * batch.columnCount()));
        int taken = codec.measure(batch, rows, from, most, room);
        buffer.append(batch, rows, from, taken);
        weight += Sizes.weight(taken, codec.plainBytes());
        charge();
        return taken;
    }

    /** Unpacks the rows of a pile, and frees its pages. */
    void load(Pile pile) {
        for (PageShelf.Page page : pile.pages()) {
            page.read(codec, 0, buffer);
            page.free();
        }
        weight += pile.weight();
    }

    /** Replaces its rows with a few that lie together on a page. */
    void loadAny(PageShelf.Page page, SplittableRandom random) {
        clear();
        page.readAny(codec, random, buffer);
    }

    void sort(boolean isTied) {
        ranked.reset(rowCount());
        charge();
        if (!isTied) {
            sorter.sort(batch());
        }
    }

    /** See {@link Partitioner#partition}. */
    int[] partition(Batch splitters) {
        ranked.reset(rowCount());
        charge();
        return partitioner.partition(batch(), splitters);
    }

    void clear() {
        buffer.clear();
        weight = 0;
    }

    /** Reserves what its arrays have grown by, and returns all that they take. */
    long charge() {
        long bytes = buffer.retainedBytes() + ranked.retainedBytes() + codec.retainedBytes();
        if (bytes > reservedBytes) {
            memory.reserve(bytes - reservedBytes);
            reservedBytes = bytes;
        }
        return reservedBytes;
    }

    void close() {
        memory.release(reservedBytes);
        reservedBytes = 0;
    }
}
