package dev.anabranch.bench.exchange;

import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;

/** Adds up a column, so that every value that was moved is also read. For one thread. */
final class ColumnAdder {
    private long[] values = Scratch.NO_LONGS;

    long sumOf(Batch batch, int column) {
        int count = batch.rowCount();
        values = Scratch.atLeast(values, count);
        batch.column(column).readLongs(count, values);
        long sum = 0;
        for (int row = 0; row < count; row++) {
            sum += values[row];
        }
        return sum;
    }
}
