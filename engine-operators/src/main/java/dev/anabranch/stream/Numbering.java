package dev.anabranch.stream;

import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;

/** Puts consecutive numbers beside the rows of one batch after another. For one thread. */
public final class Numbering {
    private long[] numbers = Scratch.NO_LONGS;
    private long rowsBefore;

    /** The last number given; the first is 1. */
    public long last() {
        return rowsBefore;
    }

    void startAfter(long rows) {
        rowsBefore = rows;
    }

    /** The rows and their numbers, valid until the next call. */
    public Batch number(Batch batch) {
        int count = batch.rowCount();
        numbers = Scratch.atLeast(numbers, count);
        long first = rowsBefore + 1;
        for (int row = 0; row < count; row++) {
            numbers[row] = first + row;
        }
        rowsBefore += count;
        return batch.beside(Batch.of(count, Vector.of(Type.BIGINT, Storage.of(numbers))));
    }
}
