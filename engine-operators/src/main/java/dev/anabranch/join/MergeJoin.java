package dev.anabranch.join;

import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.Step;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One lane of a merge join. The right's rows of one key are a <em>run</em>, which is paired with each left row of that
 * key. A run inside a batch is used where it lies. One that reaches the end of its batch may go on in the next, so it
 * is copied and <em>held</em>. Right rows are finished when their batch is used up or their held run is let go.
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

    private final int batchRows;
    private final HeldRun held;
    private final BatchBuffer heldKey;
    private long heldPrefix;
    private State state = State.MERGING;

    /** Where the run that starts at the right's current row ends, or 0 if that is not known. */
    private int runEnd;

    /** How many rows of the run, or of the current piece of a held one, the current left row has been paired with. */
    private int paired;

    // A stretch of left rows that have the held key meets the run piece by piece, so that each is read once.
    private int piece;
    private int stretchStart;
    private int stretchEnd;

    /** The first row of the right's batch that has been neither finished nor held. */
    private int unfinished;

    private boolean isFinishing;

    MergeJoin(OperatorContext context, JoinSpec spec, SortedInput left, SortedInput right, Pairs pairs, Marks marks) {
        this.spec = spec;
        this.left = left;
        this.right = right;
        this.pairs = pairs;
        this.marks = marks;
        strictKeys = spec.strictKeys();
        batchRows = context.batchRows();
        held = new HeldRun(context);
        heldKey = new BatchBuffer(context.inputSchema(1));
    }

    @Override
    public boolean isExhausted() {
        return state == State.MERGING && !right.hasRow() && right.input.isFinished();
    }

    @Override
    public void start(Batch batch) {
        left.start(batch);
        stretchEnd = 0;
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
        if (!spec.kind().tracksRight() || piece == held.pieceCount()) {
            piece = 0;
            held.clear();
            state = State.MERGING;
            return;
        }
        pairs.begin(Pairs.Role.FINISHED_RIGHT, held.rows(piece), batchRows);
        while (paired < held.rowCount(piece) && pairs.count < batchRows) {
            pairs.rightRows[pairs.count++] = paired++;
        }
        if (paired == held.rowCount(piece)) {
            paired = 0;
            piece++;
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
            if (!spec.needsOnePair() || held.pieceCount() == 0) {
                held.add(right.batch, right.row, spec.needsOnePair() ? 1 : end - right.row);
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
        if (left.row >= stretchEnd) {
            stretchStart = left.row;
            stretchEnd = left.endOfEqual(heldPrefix, right.order, heldKey.batch(), 0, batchRows);
        }
        if (left.row == stretchEnd) {
            state = State.FINISHING_HELD_RUN;
            return;
        }
        pairs.begin(Pairs.Role.CANDIDATES, held.rows(piece), batchRows);
        pairStretchWithPiece(held.rowCount(piece));
        if (left.row == stretchEnd) {
            boolean isDone = ++piece == held.pieceCount() || isStretchSettled();
            piece = isDone ? 0 : piece;
            left.row = isDone ? stretchEnd : stretchStart;
        }
    }

    private void pairStretchWithPiece(int pieceRows) {
        boolean stopsAtMark = spec.stopsAtMark();
        int[] leftRows = pairs.leftRows;
        int[] rightRows = pairs.rightRows;
        int count = 0;
        int row = left.row;
        int next = paired;
        while (row < stretchEnd && count < batchRows) {
            boolean isSettled = stopsAtMark && marks.isMarked(row);
            if (!isSettled) {
                leftRows[count] = row;
                rightRows[count++] = next++;
            }
            if (isSettled || next == pieceRows) {
                next = 0;
                row++;
            }
        }
        pairs.count = count;
        left.row = row;
        paired = next;
    }

    private boolean isStretchSettled() {
        return spec.stopsAtMark() && IntStream.range(stretchStart, stretchEnd).allMatch(marks::isMarked);
    }

    @Override
    public long spillableBytes() {
        return held.spillableBytes();
    }

    @Override
    public void spill() {
        held.spill();
    }

    @Override
    public void close() {
        held.clear();
    }
}
