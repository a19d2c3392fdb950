package dev.anabranch.spill;

import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Finds how many rows of a batch fit some bytes once they are copied, with their text counted exactly. For one thread. */
public final class RowGauge {
    private static final int ROWS_AT_ONCE = 256;

    private long bytes;

    /**
     * How many of {@code count} rows, counted from {@code from} in {@code rows} or, without it, in the batch, take at
     * most {@code mostBytes}: at least one. Each takes its text and {@code rowBytes} more.
     */
    public int fit(Batch batch, int @Nullable [] rows, int from, int count, long rowBytes, long mostBytes) {
        int fitting = 0;
        bytes = 0;
        for (int stride = ROWS_AT_ONCE; stride > 0 && fitting < count; ) {
            int more = Math.min(stride, count - fitting);
            long total = bytes + rowBytes * more + textBytes(batch, rows, from + fitting, more);
            if (total <= mostBytes || fitting + more == 1) {
                fitting += more;
                bytes = total;
            } else {
                stride = more / 2;
            }
        }
        return fitting;
    }

    /** What the rows that last fitted take. */
    public long bytes() {
        return bytes;
    }

    private static long textBytes(Batch batch, int @Nullable [] rows, int from, int count) {
        long bytes = 0;
        for (int c = 0; c < batch.columnCount(); c++) {
            Vector column = batch.column(c);
            if (column.type().isBytes() && column.isConstant()) {
                bytes += (long) count * (column.end(0) - column.start(0));
            } else if (column.type().isBytes() && rows == null && column.isFlat()) {
                bytes += column.end(from + count - 1) - column.start(from);
            } else if (column.type().isBytes()) {
                int[] offsets = column.storage().offsets();
                for (int i = from; i < from + count; i++) {
                    int position = column.position(rows == null ? i : rows[i]);
                    bytes += offsets[position + 1] - offsets[position];
                }
            }
        }
        return bytes;
    }
}
