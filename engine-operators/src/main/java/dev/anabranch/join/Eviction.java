package dev.anabranch.join;

import dev.anabranch.store.RowLayout;
import dev.anabranch.store.RowReader;
import dev.anabranch.vector.Batch;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;

/** What a join whose table has been evicted has on disk: both inputs by partition, and then the parts to join. */
final class Eviction {
    private static final int ROWS_AT_ONCE = 4096;

    final int fanOut;

    private final JoinTable table;
    private final Partitions right;
    private final Partitions left;
    private @Nullable Deque<Part> parts;

    // Guarded by the table's owner.
    private final Partitioner mover;
    private final RowReader reader;
    private final int[] positions = new int[2];

    Eviction(JoinTable table, int keyedFanOut, SpillSizes sizes) {
        this.table = table;
        fanOut = table.shape.hasKeys() ? keyedFanOut : 1;
        right = new Partitions(fanOut);
        left = new Partitions(fanOut);
        mover = Partitioner.ofRight(table.shape, 0, fanOut, sizes);
        reader = new RowReader(new RowLayout(table.shape.flagged), ROWS_AT_ONCE);
    }

    /** Copies some more of the table's rows; returns false once all are on disk. */
    boolean moveBatch() {
        List<StoredRows> stores = List.of(table.rows, table.unkeyed);
        for (int i = 0; i < stores.size(); i++) {
            Batch rows = reader.readFrom(stores.get(i).store, positions[i]);
            if (rows != null) {
                positions[i] = reader.positionAfter();
                mover.add(rows);
                return true;
            }
        }
        addRight(mover.finish());
        return false;
    }

    /** Says that the table has been emptied. A sink that finishes late may fill it again. */
    void rewind() {
        Arrays.fill(positions, 0);
    }

    synchronized void addRight(Partitions more) {
        right.addAll(more);
    }

    synchronized void addLeft(Partitions more) {
        left.addAll(more);
    }

    /** The parts for all lanes to claim. Both inputs must be complete. */
    synchronized Deque<Part> sharedParts(int laneCount) {
        if (parts == null) {
            parts = new ConcurrentLinkedDeque<>(Part.pair(table.shape, left, right, laneCount, true));
        }
        return parts;
    }

    /** The parts for a lane that joins its own left rows. The right input must be complete. */
    synchronized Deque<Part> partsFor(Partitions ownLeft) {
        return new ArrayDeque<>(Part.pair(table.shape, ownLeft, right, 1, false));
    }

    void close() {
        mover.close();
    }
}
