package dev.anabranch.join;

import dev.anabranch.key.RowOrder;
import dev.anabranch.operator.Input;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;

/** A place in one input of a merge join. */
final class SortedInput {
    final Input input;
    final RowOrder order;
    Batch batch = Batch.of(0);
    int row;

    /** The batch's row count, kept apart because the batch may change once the next has been asked for. */
    int end;

    private long[] prefixes = Scratch.NO_LONGS;

    SortedInput(Input input, RowOrder order) {
        this.input = input;
        this.order = order;
    }

    boolean hasRow() {
        return row < end;
    }

    void start(Batch next) {
        batch = next;
        row = 0;
        end = next.rowCount();
        prefixes = order.prefixes(next, prefixes);
    }

    long prefix(int at) {
        return prefixes[at];
    }

    /** Compares one of its rows with a row of the other input, or a copy of one. */
    int compare(int at, long otherPrefix, RowOrder otherOrder, Batch other, int otherRow) {
        return order.compare(prefixes[at], batch, at, otherOrder, otherPrefix, other, otherRow);
    }

    /** The end of the rows from the current one on that equal the given row, within this batch and a count. */
    int endOfEqual(long otherPrefix, RowOrder otherOrder, Batch other, int otherRow, int most) {
        int at = row;
        int limit = Math.min(end, row + most);
        boolean settled = order.settles(otherPrefix);
        while (at < limit
                && prefixes[at] == otherPrefix
                && (settled || compare(at, otherPrefix, otherOrder, other, otherRow) == 0)) {
            at++;
        }
        return at;
    }

    /** Whether the current row has a NULL in one of these keys. */
    boolean hasNull(int[] keys) {
        for (int key : keys) {
            if (batch.column(order.column(key)).isNull(row)) {
                return true;
            }
        }
        return false;
    }
}
