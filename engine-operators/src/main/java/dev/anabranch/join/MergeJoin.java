package dev.anabranch.join;

import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.Step;
import dev.anabranch.store.Address;
import dev.anabranch.store.RowLayout;
import dev.anabranch.store.RowStore;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;

/**
 * One lane of a merge join. The right's rows of one key are a <em>run</em>, which is paired with each left row of that
 * key. A run inside a batch is used where it lies. One that reaches the end of its batch may go on in the next, so it
 * is copied to a store and <em>held</em>.
 */
final class MergeJoin implements Operator {
    private enum State {
        MERGING,
        COLLECTING_RUN,
        JOINING_HELD_RUN
    }

    private final SortedInput left;
    private final SortedInput right;
    private final Matches matches;
    private final int batchRows;
    private final RowStore held;
    private final BatchBuffer heldKey;
    private long heldPrefix;
    private State state = State.MERGING;

    /** Where the run that starts at the right's current row ends, or 0 if that is not known. */
    private int runEnd;

    /** How much of the run the current left row has been paired with: a count of rows, or a position in the store. */
    private int paired;

    MergeJoin(OperatorContext context, JoinColumns join, SortedInput left, SortedInput right) {
        this.left = left;
        this.right = right;
        Schema leftSchema = context.inputSchema(0);
        Schema rightSchema = context.inputSchema(1);
        Schema given = join.right(rightSchema);
        matches = new Matches(
                leftSchema.indexesOf(join.left(leftSchema).names()), rightSchema.indexesOf(given.names()), given);
        batchRows = context.batchRows();
        held = new RowStore(new RowLayout(rightSchema), context.memory());
        heldKey = new BatchBuffer(rightSchema);
    }

    @Override
    public Step step() {
        if (matches.hasMore()) {
            return matches.emit(left.batch, held);
        } else if (state == State.COLLECTING_RUN) {
            return collectRun();
        } else if (!left.refill()) {
            return left.input.needOrDone();
        }
        matches.ensureCapacity(batchRows);
        if (state == State.JOINING_HELD_RUN) {
            return joinHeldRun();
        } else if (!right.refill()) {
            return right.input.needOrDone();
        }
        merge();
        return matches.count > 0 ? matches.emit(left.batch, right.batch) : Step.YIELD;
    }

    private void merge() {
        while (left.hasRow() && right.hasRow() && matches.count < batchRows) {
            int comparison = left.compare(left.row, right.prefix(right.row), right.order, right.batch, right.row);
            if (comparison > 0) {
                right.row = Math.max(runEnd, right.row + 1);
                runEnd = 0;
            } else if (comparison < 0 || (runEnd == 0 && left.hasNullKey())) {
                left.row++;
            } else if (runEnd == 0 && !findRun()) {
                return;
            } else {
                pairWithRun();
            }
        }
    }

    /** Finds the end of the current run; returns false if it has to be held. */
    private boolean findRun() {
        runEnd = right.endOfEqual(right.prefix(right.row), right.order, right.batch, right.row, right.end);
        if (runEnd < right.end) {
            return true;
        }
        runEnd = 0;
        heldKey.clear();
        heldKey.append(right.batch, null, right.row, 1);
        heldPrefix = right.prefix(right.row);
        state = State.COLLECTING_RUN;
        return false;
    }

    private void pairWithRun() {
        if (runEnd == right.row + 1) {
            pairAllEqualWith(right.row, right.prefix(right.row), right.batch, right.row);
            return;
        }
        int count = Math.min(runEnd - right.row - paired, batchRows - matches.count);
        for (int i = 0; i < count; i++) {
            matches.leftRows[matches.count] = left.row;
            matches.rightRows[matches.count++] = right.row + paired++;
        }
        if (right.row + paired == runEnd) {
            paired = 0;
            left.row++;
        }
    }

    /** Pairs a run of one row, which is the usual case, with a whole stretch of left rows at once. */
    private void pairAllEqualWith(int rightRow, long prefix, Batch key, int keyRow) {
        int count = left.endOfEqual(prefix, right.order, key, keyRow, batchRows - matches.count) - left.row;
        for (int i = 0; i < count; i++) {
            matches.leftRows[matches.count + i] = left.row + i;
            matches.rightRows[matches.count + i] = rightRow;
        }
        matches.count += count;
        left.row += count;
    }

    private Step collectRun() {
        if (right.refill()) {
            int end = right.endOfEqual(heldPrefix, right.order, heldKey.batch(), 0, right.end);
            held.append(right.batch, null, right.row, end - right.row);
            right.row = end;
        }
        if (!right.hasRow() && !right.input.isFinished()) {
            return right.input.need();
        }
        state = State.JOINING_HELD_RUN;
        return Step.YIELD;
    }

    private Step joinHeldRun() {
        Batch key = heldKey.batch();
        if (held.rowCount() == 1) {
            pairAllEqualWith(Address.of(0, 0), heldPrefix, key, 0);
        }
        while (left.hasRow()
                && matches.count < batchRows
                && left.compare(left.row, heldPrefix, right.order, key, 0) == 0) {
            int end = held.list(paired, held.pageCount(), matches.rightRows, matches.count, batchRows);
            for (int i = matches.count; i < end; i++) {
                matches.leftRows[i] = left.row;
            }
            matches.count = end;
            if (end < batchRows) {
                paired = 0;
                left.row++;
            } else {
                paired = matches.rightRows[end - 1] + held.layout().width();
            }
        }
        if (matches.count > 0) {
            return matches.emit(left.batch, held);
        } else if (left.hasRow()) {
            held.clear();
            state = State.MERGING;
        }
        return Step.YIELD;
    }

    @Override
    public void close() {
        held.clear();
    }
}
