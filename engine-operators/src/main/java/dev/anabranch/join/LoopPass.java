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
    private final @Nullable Marks marks;
    private final boolean skipsMatchedRight;
    private final int batchRows;
    private int[] rows = Scratch.NO_INTS;
    private int count;
    private int[] addresses = Scratch.NO_INTS;
    private int position;
    private long rightRowsMet;

    /** A row takes part only for as long as more pairs could change what the join gives for it. */
    LoopPass(JoinSpec spec, StoredRows right, Pairs.Role role, Choice choice, Pairs pairs, Marks marks, int batchRows) {
        this.right = right;
        this.role = role;
        this.choice = choice;
        this.pairs = pairs;
        this.marks = spec.stopsAtMark() ? marks : null;
        this.batchRows = batchRows;
        skipsMatchedRight = !spec.kind().givesLeftColumns();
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
        most = skipsMatchedRight ? dropMatched(most) : most;
        pairs.begin(role, right, most * count);
        for (int i = 0; i < most; i++) {
            System.arraycopy(rows, 0, pairs.leftRows, i * count, count);
            Arrays.fill(pairs.rightRows, i * count, (i + 1) * count, addresses[i]);
        }
        pairs.count = most * count;
        pairs.hasOneRightRow = most == 1;
    }

    private int dropMatched(int listed) {
        int kept = 0;
        for (int i = 0; i < listed; i++) {
            addresses[kept] = addresses[i];
            kept += right.markOf(addresses[i]) == Marks.MATCHED ? 0 : 1;
        }
        return kept;
    }

    private void dropMarked(Marks known) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            rows[kept] = rows[i];
            kept += known.isMarked(rows[i]) ? 0 : 1;
        }
        count = kept;
    }
}
