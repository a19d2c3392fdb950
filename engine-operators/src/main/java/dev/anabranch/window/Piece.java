package dev.anabranch.window;

import dev.anabranch.spill.RowCodec;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.Scratch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The block that one lane is computing: its rows, each one's partition and peers, and cursors for other rows. */
final class Piece {
    /**
     * Where the partition, or the peers, of each row start and end. Ends are exclusive. Each list is made when first
     * asked for.
     */
    final class Runs {
        private final Marks marks;
        private final int bit;
        private long[] starts = Scratch.NO_LONGS;
        private long[] ends = Scratch.NO_LONGS;
        private long startsListedAt = -1;
        private long endsListedAt = -1;

        private Runs(Marks marks, int bit) {
            this.marks = marks;
            this.bit = bit;
        }

        long[] starts() {
            if (startsListedAt != first) {
                startsListedAt = first;
                starts = Scratch.atLeast(starts, count);
                listStarts(changes(), bit, first, count, marks.startOf(first), starts);
            }
            return starts;
        }

        long[] ends() {
            if (endsListedAt != first) {
                endsListedAt = first;
                ends = Scratch.atLeast(ends, count);
                listEnds(changes(), bit, first, count, marks.endOf(first + count - 1), ends);
            }
            return ends;
        }
    }

    final Runs partitions;
    final Runs peers;
    long first;
    int count;

    private final OrderedRows rows;
    private final RowCodec codec = new RowCodec();
    private final BatchBuffer block;
    private final Map<Integer, ColumnCursor> cursors = new HashMap<>();

    Piece(OrderedRows rows) {
        this.rows = rows;
        block = new BatchBuffer(rows.schema().plus(List.of(PackedRange.CHANGES)));
        partitions = new Runs(rows.partitions(), PackedRange.STARTS_PARTITION);
        peers = new Runs(rows.peers(), PackedRange.STARTS_PEERS);
    }

    /** The lane's cursor over a stored column. */
    ColumnCursor cursor(int column) {
        return cursors.computeIfAbsent(column, _ -> new ColumnCursor(rows, column, codec));
    }

    void moveTo(int index) {
        block.clear();
        rows.block(index).read(codec, 0, block);
        first = rows.startOf(index);
        count = block.rowCount();
        cursors.values().forEach(cursor -> cursor.lend(first, batch()));
    }

    /** The stored columns, and one more. */
    Batch batch() {
        return block.batch();
    }

    private long[] changes() {
        return block.column(block.columnCount() - 1).words();
    }

    private static void listStarts(long[] changes, int bit, long first, int count, long ofFirst, long[] starts) {
        long start = ofFirst;
        for (int i = 0; i < count; i++) {
            start += (first + i - start) & (-(changes[i] & bit) >> 63);
            starts[i] = start;
        }
    }

    private static void listEnds(long[] changes, int bit, long first, int count, long ofLast, long[] ends) {
        long end = ofLast;
        for (int i = count - 1; i >= 0; i--) {
            ends[i] = end;
            end += (first + i - end) & (-(changes[i] & bit) >> 63);
        }
    }

    /** Lists the number of each row's group of peers within its partition, from 1. */
    void listDenseRanks(long[] out) {
        long[] changes = changes();
        long rank = rows.peers().groupsThroughStartOf(first) - rows.partitions().groupsThroughStartOf(first) + 1;
        out[0] = rank;
        for (int i = 1; i < count; i++) {
            rank = (changes[i] & PackedRange.STARTS_PARTITION) != 0 ? 1 : rank + changes[i];
            out[i] = rank;
        }
    }

    /** The heap that its copies of rows take. */
    long retainedBytes() {
        return block.retainedBytes()
                + codec.retainedBytes()
                + cursors.values().stream()
                        .mapToLong(ColumnCursor::retainedBytes)
                        .sum();
    }
}
