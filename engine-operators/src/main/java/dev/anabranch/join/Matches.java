package dev.anabranch.join;

import dev.anabranch.operator.Step;
import dev.anabranch.store.RowStore;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Selector;

/**
 * Pairs of a left row and a right row, and the output batches that they make. The left's columns become a view; so
 * do the right's if they are in a batch, and they are copied if they are in a store. For one thread.
 */
final class Matches {
    int[] leftRows = Scratch.NO_INTS;

    /** Rows of a batch, or addresses in a store. */
    int[] rightRows = Scratch.NO_INTS;

    int count;

    private final int[] leftColumns;
    private final int[] rightColumns;
    private final BatchBuffer copied;
    private final Selector leftSelector = new Selector();
    private final Selector rightSelector = new Selector();

    /** The pairs in the batch that is on loan, which goes on using them. */
    private int lent;

    Matches(int[] leftColumns, int[] rightColumns, Schema right) {
        this.leftColumns = leftColumns;
        this.rightColumns = rightColumns;
        copied = new BatchBuffer(right);
    }

    void ensureCapacity(int pairs) {
        leftRows = Scratch.atLeast(leftRows, pairs);
        rightRows = Scratch.atLeast(rightRows, pairs);
    }

    /** Drops the pairs of the last batch, whose loan has ended, and returns whether any are left. */
    boolean hasMore() {
        count -= lent;
        if (lent > 0 && count > 0) {
            System.arraycopy(leftRows, lent, leftRows, 0, count);
            System.arraycopy(rightRows, lent, rightRows, 0, count);
        }
        lent = 0;
        return count > 0;
    }

    /** Emits the first pairs; fewer than all if their text is long. */
    Step emit(Batch left, RowStore right) {
        return emitBeside(left, right.read(rightColumns, rightRows, 0, count, copied));
    }

    Step emit(Batch left, Batch right) {
        return emitBeside(left, rightSelector.select(right.project(rightColumns), rightRows, count));
    }

    private Step emitBeside(Batch left, Batch right) {
        lent = right.rowCount();
        return Step.emit(
                leftSelector.select(left.project(leftColumns), leftRows, lent).beside(right));
    }
}
