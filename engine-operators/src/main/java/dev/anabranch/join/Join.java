package dev.anabranch.join;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.key.Sieve;
import dev.anabranch.operator.Input;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.Step;
import dev.anabranch.stream.BatchCutter;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One lane of a join of any kind by any method.
 *
 * <pre>
 * left batch -&gt; method lists pairs -&gt; residual -&gt; flag both rows -&gt; emit the pairs
 *                 no more pairs for the batch -&gt; emit left rows by their marks
 *                 method finishes right rows  -&gt; emit them by their flags
 * </pre>
 */
final class Join implements Operator {
    private final JoinSpec spec;
    private final JoinKind kind;
    private final Input input;
    private final int batchRows;
    private final Pairs pairs = new Pairs();
    private final Marks marks = new Marks();
    private final BatchCutter cutter = new BatchCutter();
    private final Supplier<JoinOutput> newOutput;
    private final @Nullable PairFilter residual;
    private final @Nullable PairFilter possible;
    private final int[] leftColumns;
    private final JoinMethod method;
    private JoinOutput output;
    private @Nullable CarriedMarks carried;
    private boolean isPrepared;
    private boolean isStopped;
    private boolean owesLeftRows;
    private boolean hasEnded;

    // The input's batch, and the part of it that is being joined.
    private Batch polled = Batch.of(0);
    private int nextRow;
    private int endRow;
    private Batch left = polled;

    /** The pairs in the batch that is on loan, which goes on using them. */
    private int lent;

    /** {@code right} has the columns of the method's {@link RightRows}. */
    Join(
            OperatorContext context,
            JoinSpec spec,
            Input input,
            Schema schema,
            Schema right,
            Schema given,
            BiFunction<Pairs, Marks, JoinMethod> newMethod) {
        this.spec = spec;
        this.input = input;
        kind = spec.kind();
        batchRows = context.batchRows();
        newOutput = () -> new JoinOutput(spec, schema, right, given);
        output = newOutput.get();
        residual = spec.residual() == null
                ? null
                : new PairFilter(spec.residual(), schema, right, context.fuseAfterRows());
        possible = spec.possible() == null
                ? null
                : new PairFilter(spec.possible(), schema, right, context.fuseAfterRows());
        leftColumns = schema.indexesOf(spec.left(schema).names());
        method = newMethod.apply(pairs, marks);
    }

    /** Makes this one of several passes of the same left rows, each over some of the right rows. */
    void carry(CarriedMarks earlier) {
        carried = earlier;
    }

    /** Has it end once it has finished the left rows that it has begun. Returns those that it has only taken, if any. */
    @Nullable
    Batch stop() {
        isStopped = true;
        isPrepared = true;
        int cut = kind.givesPairs() ? method.cut() : 0;
        if (cut > 0) {
            nextRow -= cut;
            left = left.slice(0, left.rowCount() - cut);
            marks.truncate(left.rowCount());
        }
        return nextRow < endRow ? polled.slice(nextRow, endRow - nextRow) : null;
    }

    boolean canStopSoon() {
        return method.canStopSoon();
    }

    /** Lets it take steps while the batch that it last gave is still on loan, by leaving that batch its arrays. */
    void leaveLoan() {
        output = newOutput.get();
        pairs.leftRows = pairs.leftRows.clone();
        pairs.rightRows = pairs.rightRows.clone();
    }

    @Override
    public Step step() {
        if (cutter.hasNext()) {
            return Step.emit(cutter.next());
        }
        pairs.dropFirst(lent);
        lent = 0;
        Step other = pairs.count > 0 ? null : findPairs();
        if (other != null) {
            return other;
        } else if (pairs.count == 0) {
            return Step.YIELD;
        }
        Batch batch = output.ofPairs(left, pairs);
        lent = batch.rowCount();
        return Step.emit(pairs.mayRepeatRows ? cutter.first(batch) : batch);
    }

    /** Lists pairs to emit, perhaps none, unless there is another step to take first. */
    private @Nullable Step findPairs() {
        Step other = isPrepared ? null : method.prepare();
        isPrepared = other == null;
        if (other == null && !method.hasMore()) {
            other = nextLeft();
        }
        if (other == null && method.hasMore()) {
            other = method.list();
        }
        if (pairs.count > 0) {
            switch (pairs.role) {
                case CANDIDATES -> keepMatches();
                case POSSIBLE -> markPossible();
                case FINISHED_RIGHT -> keepRightRows();
            }
        }
        return other;
    }

    private @Nullable Step nextLeft() {
        if (owesLeftRows) {
            owesLeftRows = false;
            return carried == null || carried.settle(marks) ? Step.emit(output.ofLeftRows(left, marks)) : Step.YIELD;
        } else if (hasEnded || isStopped) {
            return Step.DONE;
        }
        boolean isFutile = !kind.givesUnmatchedLeft() && method.isExhausted();
        if (!isFutile && (nextRow < endRow || poll())) {
            int count = Math.min(batchRows, endRow - nextRow);
            left = count == endRow ? polled : polled.slice(nextRow, count);
            nextRow += count;
            owesLeftRows = kind.tracksLeft();
            if (owesLeftRows || spec.stopsAtMark()) {
                marks.reset(count);
            }
            if (owesLeftRows && carried != null) {
                carried.restore(marks);
            }
            method.start(left);
        } else if (isFutile || input.isFinished()) {
            hasEnded = true;
            input.close();
            method.end();
        } else {
            return input.need();
        }
        return null;
    }

    private boolean poll() {
        Batch batch = input.poll();
        if (batch != null) {
            polled = batch;
            nextRow = 0;
            endRow = batch.rowCount();
        }
        return batch != null;
    }

    private void keepMatches() {
        if (residual != null) {
            residual.apply(left, pairs);
        }
        if (kind.isScalar()) {
            markOnlyMatches();
        } else if (kind.tracksRight() && spec.stopsAtMark()) {
            flagRightRowsOnce();
        } else {
            markAll(Marks.MATCHED);
        }
        if (!kind.givesPairs()) {
            pairs.count = 0;
        }
    }

    private void markAll(byte mark) {
        if (kind.tracksLeft()) {
            marks.setAll(pairs, mark);
        }
        for (int i = 0, count = kind.tracksRight() ? pairs.count : 0; i < count; i++) {
            pairs.right.mark(pairs.rightRows[i], mark);
        }
    }

    private void markOnlyMatches() {
        for (int i = 0; i < pairs.count; i++) {
            if (kind.tracksLeft()
                    ? marks.isMarked(pairs.leftRows[i])
                    : !pairs.right.mark(pairs.rightRows[i], Marks.MATCHED)) {
                throw new QueryException(ErrorCategory.TOO_MANY_ROWS, "a scalar sub-query gave more than one row");
            } else if (kind.tracksLeft()) {
                marks.set(pairs.leftRows[i], Marks.MATCHED);
            }
        }
    }

    /**
     * Left rows of one key meet the same right rows in the same order. So one that finds a flag can leave the rest to
     * the row that set it, and a key that is hot on both sides takes linear time.
     */
    private void flagRightRowsOnce() {
        for (int i = 0; i < pairs.count; i++) {
            if (pairs.right.markOf(pairs.rightRows[i]) != Marks.NONE) {
                marks.set(pairs.leftRows[i], Marks.MATCHED);
            } else if (!marks.isMarked(pairs.leftRows[i])) {
                pairs.right.mark(pairs.rightRows[i], Marks.MATCHED);
            }
        }
    }

    private void markPossible() {
        Objects.requireNonNull(possible).apply(left, pairs);
        markAll(Marks.POSSIBLE);
        pairs.count = 0;
    }

    private void keepRightRows() {
        if (spec.mark() != null) {
            return;
        }
        byte wanted = kind == JoinKind.RIGHT_SEMI ? Marks.MATCHED : Marks.NONE;
        int[] rows = pairs.rightRows;
        int kept = 0;
        for (int i = 0; i < pairs.count; i++) {
            rows[kept] = rows[i];
            kept += pairs.right.markOf(rows[i]) == wanted ? 1 : 0;
        }
        pairs.count = kept;
    }

    /** A left row that is dropped early must neither leave a right row unmatched nor decide whether an error is raised. */
    @Override
    public void onOffer(int column, Sieve sieve) {
        boolean canFail = (kind.isScalar() && !spec.isUncorrelatedScalar()) || (residual != null && residual.canFail());
        if (column < leftColumns.length && !kind.tracksRight() && !canFail) {
            input.offer(leftColumns[column], sieve);
        }
    }

    @Override
    public long spillableBytes() {
        return method.spillableBytes();
    }

    @Override
    public void spill() {
        method.spill();
    }

    @Override
    public void close() {
        method.close();
    }
}
