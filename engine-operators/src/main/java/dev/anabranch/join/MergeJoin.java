package dev.anabranch.join;

import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.Step;
import dev.anabranch.store.Address;
import dev.anabranch.store.RowStore;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One lane of a merge join. The right's rows of one key are a <em>run</em>, which is paired with each left row of that
 * key. A run inside a batch is used where it lies. One that reaches the end of its batch may go on in the next, so it
 * is copied to a store and <em>held</em>. Right rows are finished when their batch is used up or their held run is let go.
 */
final class MergeJoin implements JoinMethod {
    private enum State {
        MERGING,
        COLLECTING_RUN,
        JOINING_HELD_RUN,
        FINISHING_HELD_RUN
    }

    private final SortedInput left;
    private final SortedInput right;
    private final JoinSpec spec;
    private final Pairs pairs;
    private final Marks marks;
    private final int[] strictKeys;
    private final BatchRows inBatch = new BatchRows();
    private final StoredRows heldRows;
    private final int batchRows;
    private final RowStore held;
    private final BatchBuffer heldKey;
    private long heldPrefix;
    private State state = State.MERGING;

    /** Where the run that starts at the right's current row ends, or 0 if that is not known. */
    private int runEnd;

    /** How much of the run the current left row has been paired with: a count of rows, or a position in the store. */
    private int paired;

    /** The first row of the right's batch that has been neither finished nor held. */
    private int unfinished;

    private boolean isFinishing;

    MergeJoin(
            OperatorContext context, JoinSpec spec, SortedInput left, SortedInput right, Pairs pairs, Marks marks) {
        this.spec = spec;
        this.left = left;
        this.right = right;
        this.pairs = pairs;
        this.marks = marks;
        strictKeys = spec.strictKeys();
        batchRows = context.batchRows();
        heldRows = new StoredRows(context.inputSchema(1).columns(), spec.kind(), false, context.memory());
        held = heldRows.store;
        heldKey = new BatchBuffer(context.inputSchema(1));
    }

    @Override
    public boolean isExhausted() {
        return state == State.MERGING && !right.hasRow() && right.input.isFinished();
    }

    @Override
    public void start(Batch batch) {
        left.start(batch);
    }

    @Override
    public void end() {
        isFinishing = spec.kind().tracksRight();
    }

    @Override
    public boolean hasMore() {
        return left.hasRow() || isFinishing;
    }

    @Override
    public @Nullable Step list() {
        if (spec.kind().tracksRight() && unfinished < right.row && (state == State.COLLECTING_RUN || !right.hasRow())) {
            finishPassedRows();
        } else if (state == State.COLLECTING_RUN) {
            return collectRun();
        } else if (state == State.JOINING_HELD_RUN) {
            joinHeldRun();
        } else if (state == State.FINISHING_HELD_RUN) {
            finishHeldRun();
        } else if (!refillRight()) {
            if (!right.input.isFinished()) {
                return right.input.need();
            }
            left.row = left.end;
            isFinishing = false;
        } else if (isFinishing) {
            right.row = right.end;
        } else {
            merge();
        }
        return null;
    }

    private boolean refillRight() {
        Batch next = right.hasRow() ? null : right.input.poll();
        if (next != null) {
            right.start(next);
            inBatch.reset(next);
            unfinished = 0;
        }
        return right.hasRow();
    }

    private void finishPassedRows() {
        pairs.begin(Pairs.Role.FINISHED_RIGHT, inBatch, batchRows);
        while (unfinished < right.row && pairs.count < batchRows) {
            pairs.rightRows[pairs.count++] = unfinished++;
        }
    }

    private void finishHeldRun() {
        if (spec.kind().tracksRight()) {
            paired = heldRows.listFinished(paired, held.pageCount(), pairs, batchRows);
        }
        if (pairs.count == 0) {
            paired = 0;
            held.clear();
            state = State.MERGING;
        }
    }

    /** Moves on from a left row that has met part of its run, if it needs no more of it. */
    private void skipIfMarked() {
        if (paired != 0 && spec.stopsAtMark() && marks.isMarked(left.row)) {
            paired = 0;
            left.row++;
        }
    }

    private void merge() {
        pairs.begin(Pairs.Role.CANDIDATES, inBatch, batchRows);
        skipIfMarked();
        while (left.hasRow() && right.hasRow() && pairs.count < batchRows) {
            int comparison = left.compare(left.row, right.prefix(right.row), right.order, right.batch, right.row);
            if (comparison > 0) {
                right.row = Math.max(runEnd, right.row + 1);
                runEnd = 0;
            } else if (comparison < 0 || (runEnd == 0 && left.hasNull(strictKeys))) {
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
        if (runEnd == right.row + 1 || spec.needsOnePair()) {
            pairAllEqualWith(right.row, right.prefix(right.row), right.batch, right.row);
            return;
        }
        int count = Math.min(runEnd - right.row - paired, batchRows - pairs.count);
        for (int i = 0; i < count; i++) {
            pairs.leftRows[pairs.count] = left.row;
            pairs.rightRows[pairs.count++] = right.row + paired++;
        }
        if (right.row + paired == runEnd) {
            paired = 0;
            left.row++;
        }
    }

    /** Pairs a run of one row, which is the usual case, with a whole stretch of left rows at once. */
    private void pairAllEqualWith(int rightRow, long prefix, Batch key, int keyRow) {
        int count = left.endOfEqual(prefix, right.order, key, keyRow, batchRows - pairs.count) - left.row;
        for (int i = 0; i < count; i++) {
            pairs.leftRows[pairs.count + i] = left.row + i;
            pairs.rightRows[pairs.count + i] = rightRow;
        }
        pairs.count += count;
        left.row += count;
    }

    private @Nullable Step collectRun() {
        if (refillRight()) {
            int end = right.endOfEqual(heldPrefix, right.order, heldKey.batch(), 0, right.end);
            if (!spec.needsOnePair() || held.rowCount() == 0) {
                held.append(right.batch, null, right.row, spec.needsOnePair() ? 1 : end - right.row);
            }
            right.row = end;
            unfinished = end;
        }
        if (!right.hasRow() && !right.input.isFinished()) {
            return right.input.need();
        }
        state = State.JOINING_HELD_RUN;
        return null;
    }

    private void joinHeldRun() {
        pairs.begin(Pairs.Role.CANDIDATES, heldRows, batchRows);
        skipIfMarked();
        Batch key = heldKey.batch();
        if (held.rowCount() == 1) {
            pairAllEqualWith(Address.of(0, 0), heldPrefix, key, 0);
        }
        while (left.hasRow()
                && pairs.count < batchRows
                && left.compare(left.row, heldPrefix, right.order, key, 0) == 0) {
            int end = held.list(paired, held.pageCount(), pairs.rightRows, pairs.count, batchRows);
            for (int i = pairs.count; i < end; i++) {
                pairs.leftRows[i] = left.row;
            }
            pairs.count = end;
            if (end < batchRows) {
                paired = 0;
                left.row++;
            } else {
                paired = pairs.rightRows[end - 1] + held.layout().width();
            }
        }
        if (pairs.count == 0 && hasMore()) {
            state = State.FINISHING_HELD_RUN;
        }
    }

    @Override
    public void close() {
        held.clear();
    }
}
