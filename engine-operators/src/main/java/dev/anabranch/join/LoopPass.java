package dev.anabranch.join;

import dev.anabranch.store.RowStore;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Pairs left rows with every row of a store, a few right rows at a time. */
final class LoopPass implements Pass {
    /** Which left rows take part. */
    interface Choice {
        /** Removes the others from a list, and returns how many are left. */
        int narrow(Batch left, int[] rows, int count);
    }

    private final StoredRows right;
    private final Pairs.Role role;
    private final Choice choice;
    private final Pairs pairs;
    private final @Nullable LeftMarks marks;
    private final int batchRows;
    private int[] rows = Scratch.NO_INTS;
    private int count;
    private int[] addresses = Scratch.NO_INTS;
    private int position;
    private long rightRowsMet;

    /** If it is given marks, a left row takes part only until it is marked. */
    LoopPass(StoredRows right, Pairs.Role role, Choice choice, Pairs pairs, @Nullable LeftMarks marks, int batchRows) {
        this.right = right;
        this.role = role;
        this.choice = choice;
        this.pairs = pairs;
        this.marks = marks;
        this.batchRows = batchRows;
    }

    @Override
    public void start(Batch left) {
        count = right.store.rowCount() == 0 ? 0 : left.rowCount();
        rows = Scratch.allRows(rows, count);
        count = choice.narrow(left, rows, count);
        position = 0;
        rightRowsMet = 0;
    }

    @Override
    public boolean hasMore() {
        return count > 0 && rightRowsMet < right.store.rowCount();
    }

    @Override
    public void list() {
        RowStore store = right.store;
        long wanted = store.rowCount() - rightRowsMet;
        if (marks != null) {
            dropMarked(marks);
            // The first right row may well settle them all.
            wanted = Math.min(wanted, rightRowsMet + 1);
        }
        if (count == 0) {
            return;
        }
        int most = (int) Math.min(wanted, batchRows / count);
        addresses = Scratch.atLeast(addresses, most);
        store.list(position, store.pageCount(), addresses, 0, most);
        position = addresses[most - 1] + store.layout().width();
        rightRowsMet += most;
        pairs.begin(role, right, most * count);
        for (int i = 0; i < most; i++) {
            System.arraycopy(rows, 0, pairs.leftRows, i * count, count);
            Arrays.fill(pairs.rightRows, i * count, (i + 1) * count, addresses[i]);
        }
        pairs.count = most * count;
        pairs.hasOneRightRow = most == 1;
    }

    private void dropMarked(LeftMarks known) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            rows[kept] = rows[i];
            kept += known.isMarked(rows[i]) ? 0 : 1;
        }
        count = kept;
    }
}
