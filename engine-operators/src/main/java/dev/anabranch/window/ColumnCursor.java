package dev.anabranch.window;

import dev.anabranch.spill.RowCodec;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.Vector;
import java.util.Arrays;

/** Reads one stored column at any position. It keeps copies of the few blocks that it has used last. For one thread. */
final class ColumnCursor {
    /** Enough for both ends of a frame and one row between them. */
    private static final int COPIES = 3;

    /** The column's values from one position to another. They last until the cursor has been to two other blocks. */
    static final class Values {
        private final BatchBuffer copy;
        long first;
        long end;
        Vector vector;

        private Values(Schema column) {
            copy = new BatchBuffer(column);
            vector = copy.column(0).vector();
        }

        int rowAt(long position) {
            return (int) (position - first);
        }

        boolean has(long position) {
            return position >= first && position < end;
        }
    }

    private final OrderedRows rows;
    private final int column;
    private final RowCodec codec;
    private final Values lent;

    /** The most recently used first. */
    private final Values[] copies = new Values[COPIES];

    ColumnCursor(OrderedRows rows, int column, RowCodec codec) {
        this.rows = rows;
        this.column = column;
        this.codec = codec;
        Schema schema = Schema.of(rows.schema().column(column));
        lent = new Values(schema);
        Arrays.setAll(copies, i -> new Values(schema));
    }

    Type type() {
        return rows.schema().column(column).type();
    }

    /** Spares it copying a block that the lane has unpacked anyway. The batch must stay until the next call. */
    void lend(long first, Batch block) {
        lent.first = first;
        lent.end = first + block.rowCount();
        lent.vector = block.column(column);
    }

    Values at(long position) {
        return lent.has(position) ? lent : copies[0].has(position) ? copies[0] : bringForward(position);
    }

    private Values bringForward(long position) {
        int index = 1;
        while (index < COPIES - 1 && !copies[index].has(position)) {
            index++;
        }
        Values values = copies[index];
        System.arraycopy(copies, 0, copies, 1, index);
        copies[0] = values;
        if (!values.has(position)) {
            int block = rows.blockAt(position);
            values.copy.clear();
            rows.block(block).read(codec, column, values.copy);
            values.first = rows.startOf(block);
            values.end = rows.startOf(block + 1);
            values.vector = values.copy.column(0).vector();
        }
        return values;
    }

    long retainedBytes() {
        long bytes = 0;
        for (Values values : copies) {
            bytes += values.copy.retainedBytes();
        }
        return bytes;
    }
}
