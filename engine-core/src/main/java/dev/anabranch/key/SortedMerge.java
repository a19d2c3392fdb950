package dev.anabranch.key;

import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Merges sorted streams of batches into one. Among rows that tie, the lowest-numbered input goes first. It never
 * waits: when an input has nothing yet, it hands over the rows merged so far and names that input. For one thread.
 */
public final class SortedMerge {
    /** Text past which an output batch is closed early. */
    private static final int OUTPUT_TEXT_BYTES = 256 << 10;

    /** Stretches of this many rows from one input are copied whole instead of row by row. */
    private static final int WORTH_A_RUN = 8;

    /** The streams to merge. */
    public interface Inputs {
        /** The next batch of an input, which is not empty and ends the loan of its last; null if there is none now. */
        @Nullable
        Batch poll(int input);

        /** Whether the input has ended. Asked after {@link #poll} gave nothing. */
        boolean isFinished(int input);
    }

    private static final class Cursor {
        final int input;
        Batch batch = Batch.of(0);
        long[] prefixes = Scratch.NO_LONGS;
        int row;
        long prefix;

        Cursor(int input) {
            this.input = input;
        }
    }

    private final RowOrder order;
    private final Inputs inputs;
    private final int batchRows;
    private final BatchBuffer output;
    private final Cursor[] cursors;
    private final Cursor[] heap;
    private int heapSize;

    /** Inputs from this one on have not been read yet. */
    private int started;

    /** The input whose batch has run out, or -1. */
    private int drained = -1;

    // Stretches of rows that have been chosen but not yet copied.
    private int[] pickedInputs = Scratch.NO_INTS;
    private int[] pickedRows = Scratch.NO_INTS;
    private int[] pickedCounts = Scratch.NO_INTS;

    public SortedMerge(Schema schema, List<SortKey> keys, int inputCount, Inputs inputs, int batchRows) {
        this.order = new RowOrder(schema, keys);
        this.inputs = inputs;
        this.batchRows = batchRows;
        output = new BatchBuffer(schema);
        cursors = IntStream.range(0, inputCount).mapToObj(Cursor::new).toArray(Cursor[]::new);
        heap = new Cursor[inputCount];
    }

    /** The input without which the merge cannot go on, or -1. */
    public int awaitedInput() {
        return drained >= 0 ? drained : started < cursors.length ? started : -1;
    }

    public boolean isFinished() {
        return heapSize == 0 && awaitedInput() < 0;
    }

    /** The next rows, valid until the next call; null if the merge has finished or awaits an input. */
    public @Nullable Batch next() {
        output.clear();
        while (output.rowCount() < batchRows && output.textBytes() < OUTPUT_TEXT_BYTES && refill() && heapSize > 0) {
            Cursor first = heap[0];
            if (first.row == 0 && output.rowCount() == 0 && leads(first, first.batch.rowCount() - 1, runnerUp())) {
                retireFirst();
                return first.batch;
            }
            mergeUntilDrained(batchRows - output.rowCount());
        }
        return output.rowCount() == 0 ? null : output.batch();
    }

    /** Gives every unfinished input a batch, or returns false. */
    private boolean refill() {
        for (int input = awaitedInput(); input >= 0; input = awaitedInput()) {
            Batch batch = inputs.poll(input);
            if (batch != null) {
                Cursor cursor = cursors[input];
                cursor.batch = batch;
                cursor.prefixes = order.prefixes(batch, cursor.prefixes);
                cursor.row = 0;
                cursor.prefix = cursor.prefixes[0];
                siftUp(cursor);
            } else if (!inputs.isFinished(input)) {
                return false;
            }
            if (drained >= 0) {
                drained = -1;
            } else {
                started++;
            }
        }
        return true;
    }

    private void mergeUntilDrained(int room) {
        pickedInputs = Scratch.atLeast(pickedInputs, room);
        pickedRows = Scratch.atLeast(pickedRows, room);
        pickedCounts = Scratch.atLeast(pickedCounts, room);
        int stretches = 0;
        int rows = 0;
        while (rows < room && drained < 0) {
            Cursor first = heap[0];
            Cursor second = runnerUp();
            int limit = Math.min(first.batch.rowCount(), first.row + room - rows);
            int end = first.row + 1;
            while (end < limit && leads(first, end, second)) {
                end++;
            }
            pickedInputs[stretches] = first.input;
            pickedRows[stretches] = first.row;
            pickedCounts[stretches++] = end - first.row;
            rows += end - first.row;
            first.row = end;
            if (end == first.batch.rowCount()) {
                retireFirst();
            } else {
                first.prefix = first.prefixes[end];
                siftDown(first);
            }
        }
        copyPicked(stretches, rows);
    }

    private void copyPicked(int stretches, int rows) {
        for (int column = 0; column < output.columnCount(); column++) {
            VectorBuffer target = output.column(column);
            for (int i = 0; i < stretches; i++) {
                Vector source = cursors[pickedInputs[i]].batch.column(column);
                if (pickedCounts[i] >= WORTH_A_RUN) {
                    target.append(source, null, pickedRows[i], pickedCounts[i]);
                } else {
                    for (int row = pickedRows[i], end = row + pickedCounts[i]; row < end; row++) {
                        target.append(source, row);
                    }
                }
            }
        }
        output.endRows(rows);
    }

    private @Nullable Cursor runnerUp() {
        return heapSize < 2 ? null : heapSize > 2 && precedes(heap[2], heap[1]) ? heap[2] : heap[1];
    }

    /** Whether a row of one cursor goes before the current row of another. */
    private boolean leads(Cursor cursor, int row, @Nullable Cursor other) {
        if (other == null) {
            return true;
        }
        int result = order.compare(cursor.prefixes[row], cursor.batch, row, other.prefix, other.batch, other.row);
        return result < 0 || (result == 0 && cursor.input < other.input);
    }

    private boolean precedes(Cursor a, Cursor b) {
        return a.prefix != b.prefix ? a.prefix < b.prefix : leads(a, a.row, b);
    }

    private void retireFirst() {
        drained = heap[0].input;
        if (--heapSize > 0) {
            siftDown(heap[heapSize]);
        }
    }

    private void siftUp(Cursor cursor) {
        int at = heapSize++;
        while (at > 0 && precedes(cursor, heap[(at - 1) / 2])) {
            heap[at] = heap[(at - 1) / 2];
            at = (at - 1) / 2;
        }
        heap[at] = cursor;
    }

    /** Puts a cursor in place of the top of the heap. */
    private void siftDown(Cursor cursor) {
        int at = 0;
        for (int child = 1; child < heapSize; child = 2 * at + 1) {
            if (child + 1 < heapSize && precedes(heap[child + 1], heap[child])) {
                child++;
            }
            if (!precedes(heap[child], cursor)) {
                break;
            }
            heap[at] = heap[child];
            at = child;
        }
        heap[at] = cursor;
    }
}
