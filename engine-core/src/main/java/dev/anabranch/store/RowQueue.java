package dev.anabranch.store;

import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.spill.SpilledPage;
import dev.anabranch.spill.Spiller;
import dev.anabranch.vector.Batch;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Rows that come back in the order added, and can wait on disk meanwhile. For one thread at a time. */
public final class RowQueue {
    private final RowStore store;
    private final Queue<SpilledPage> spilled = new ArrayDeque<>(0);
    private int position;
    private long unreadInMemory;
    private long rowCount;

    public RowQueue(RowLayout layout, MemoryAccount memory) {
        store = new RowStore(layout, memory);
    }

    /** Copies {@code count} rows, counted from {@code from} in {@code rows} or, without it, in the batch. */
    public void add(Batch batch, int @Nullable [] rows, int from, int count) {
        store.append(batch, rows, from, count);
        unreadInMemory += count;
        rowCount += count;
    }

    /** How many rows have been added. */
    public long rowCount() {
        return rowCount;
    }

    /** The memory held. It is given back when the last row in memory has been read or spilled. */
    public long bytes() {
        return store.bytes();
    }

    /** Moves one batch of the oldest rows in memory to disk. */
    public void spill(RowReader reader, Spiller spiller) {
        if (poll(reader) != null) {
            spilled.add(spiller.write(reader.buffer()));
        }
    }

    /** Removes the oldest rows, which are valid until the reader is next used; null if there are none. */
    public @Nullable Batch poll(RowReader reader, Spiller spiller) {
        SpilledPage page = spilled.poll();
        if (page == null) {
            return poll(reader);
        }
        spiller.read(page, reader.buffer());
        return reader.buffer().batch();
    }

    private @Nullable Batch poll(RowReader reader) {
        Batch batch = reader.readFrom(store, position);
        if (batch != null) {
            position = reader.positionAfter();
            unreadInMemory -= batch.rowCount();
            if (unreadInMemory == 0) {
                dropMemory();
            }
        }
        return batch;
    }

    /** Drops the rows in memory. Those on disk go with their {@link dev.anabranch.spill.SpillAccount}. */
    public void dropMemory() {
        store.clear();
        position = 0;
        unreadInMemory = 0;
    }
}
