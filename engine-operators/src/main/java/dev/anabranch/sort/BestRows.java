package dev.anabranch.sort;

import dev.anabranch.key.RowOrder;
import dev.anabranch.operator.Step;
import dev.anabranch.type.SortKey;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.Scratch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stands before a sort of which only the first rows are read. Whenever it holds twice as many, it keeps the best; the
 * last of those then turns most later rows away at the door. If the rows outgrow its part of the memory, it passes them
 * on to the sort, which can spill, and from then on only guards the door. For one thread.
 */
final class BestRows {
    static final int MAX_ROWS = 16_384;

    private static final int FEWEST_ROWS_SORTED = 256;
    private static final int PARTS_OF_SHARE = 12;
    private static final long MIN_WEIGHT = 64 << 10;
    private static final long MAX_WEIGHT = 64 << 20;

    private final SortSpace space;
    private final Intake intake;
    private final RowOrder order;
    private final int count;
    private final BatchBuffer cutoff;
    private long cutoffPrefix;
    private Chunk held;

    /** Where the best rows are being copied, if they are. */
    private @Nullable Chunk best;

    private @Nullable OfferedRows offered;
    private boolean isPassingOn;
    private long[] prefixes = Scratch.NO_LONGS;
    private int[] admitted = Scratch.NO_INTS;

    BestRows(SortSpace space, Intake intake, List<SortKey> keys, int count) {
        this.space = space;
        this.intake = intake;
        this.count = count;
        order = new RowOrder(space.schema, keys);
        cutoff = new BatchBuffer(space.schema);
        held = space.borrow();
    }

    /** Takes a batch, which must stay until {@link #work} is done. */
    void offer(Batch batch) {
        int passed = admit(batch);
        offered = passed == 0 ? null : new OfferedRows(batch, admitted, passed);
    }

    private int admit(Batch batch) {
        if (cutoff.rowCount() == 0) {
            admitted = Scratch.allRows(admitted, batch.rowCount());
            return batch.rowCount();
        }
        prefixes = order.prefixes(batch, prefixes);
        admitted = Scratch.atLeast(admitted, batch.rowCount());
        Batch last = cutoff.batch();
        int contenders = listUpTo(cutoffPrefix, prefixes, batch.rowCount(), admitted);
        int passed = 0;
        for (int i = 0; i < contenders; i++) {
            int row = admitted[i];
            if (order.compare(prefixes[row], batch, row, cutoffPrefix, last, 0) < 0) {
                admitted[passed++] = row;
            }
        }
        return passed;
    }

    /** Nearly all rows end here, in a loop without calls. */
    private static int listUpTo(long most, long[] prefixes, int count, int[] rows) {
        int listed = 0;
        for (int row = 0; row < count; row++) {
            if (prefixes[row] <= most) {
                rows[listed++] = row;
            }
        }
        return listed;
    }

    /** Offers the rows held to the intake. */
    void passOn() {
        if (!isPassingOn) {
            isPassingOn = true;
            intake.offer(new OfferedRows(held.batch()));
        }
    }

    /** Does a step's work, its own or the intake's, and returns the step to return; null when there is none left. */
    @Nullable
    Step work() {
        if (best != null) {
            keepBest(best);
            return Step.YIELD;
        }
        OfferedRows rows = offered;
        if (rows != null && !isPassingOn) {
            hold(rows);
            offered = rows.left() > 0 ? rows : null;
            return offered == null && best == null && !isPassingOn ? null : Step.YIELD;
        } else if (rows != null) {
            intake.offer(rows);
            offered = null;
        }
        Step step = intake.work();
        if (step == null && isPassingOn && held.rowCount() > 0) {
            space.giveBack(held);
            held = new Chunk(space.schema, space.keys, space.context.memory());
        }
        return step;
    }

    private void hold(OfferedRows rows) {
        long part = space.context.memory().share() / PARTS_OF_SHARE / space.lanes();
        boolean isFull = rows.fill(held, Math.clamp(part, MIN_WEIGHT, MAX_WEIGHT));
        if (held.rowCount() >= Math.max(isFull ? 0 : FEWEST_ROWS_SORTED, 2 * count)) {
            held.sort(false);
            best = space.borrow();
        } else if (isFull) {
            passOn();
        }
    }

    private void keepBest(Chunk kept) {
        int from = kept.rowCount();
        kept.add(
                held.batch(),
                held.order(),
                from,
                count - from,
                kept.weight() + space.sizes().chunkWeight());
        if (kept.rowCount() == count) {
            cutoff.clear();
            cutoff.append(kept.batch(), null, count - 1, 1);
            prefixes = order.prefixes(cutoff.batch(), prefixes);
            cutoffPrefix = prefixes[0];
            space.giveBack(held);
            held = kept;
            best = null;
        }
    }

    void close() {
        held.close();
        if (best != null) {
            best.close();
        }
    }
}
