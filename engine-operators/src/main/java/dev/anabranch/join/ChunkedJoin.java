package dev.anabranch.join;

import dev.anabranch.operator.LaneHandle;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.Step;
import dev.anabranch.spill.Spiller;
import dev.anabranch.vector.Batch;
import org.jspecify.annotations.Nullable;

/** Joins one {@link Part}: it loads as many right rows as may be held, probes them with all left rows, and repeats. */
final class ChunkedJoin implements Operator {
    private final JoinShape shape;
    private final Part part;
    private final SpillSizes sizes;
    private final Spiller spiller;
    private final LaneHandle lane;
    private final boolean finishesRight;
    private final PageReader right;
    private final CarriedMarks marks;
    private JoinTable table;
    private int pagesLoaded;
    private long bytesLoaded;
    private @Nullable Join join;

    ChunkedJoin(JoinShape shape, Part part, SpillSizes sizes, Spiller spiller, LaneHandle lane, boolean finishesRight) {
        this.shape = shape;
        this.part = part;
        this.sizes = sizes;
        this.spiller = spiller;
        this.lane = lane;
        this.finishesRight = finishesRight;
        right = new PageReader(part.right(), shape.flagged, spiller);
        marks = new CarriedMarks(spiller);
        table = new JoinTable(shape);
    }

    /** About what a page of right rows takes in a table. */
    static long tableBytes(JoinShape shape, Page page) {
        long rowBytes = Long.BYTES * (shape.flagged.size() + 2L) + JoinTable.INDEX_BYTES_PER_ROW;
        return page.rowCount() * rowBytes + page.textBytes();
    }

    @Override
    public Step step() {
        if (join == null) {
            load();
            return Step.YIELD;
        }
        Step step = join.step();
        if (step != Step.Status.DONE || right.isFinished()) {
            return step;
        }
        close();
        table = new JoinTable(shape);
        bytesLoaded = 0;
        join = null;
        shape.context.counter("further passes").increment();
        return Step.YIELD;
    }

    private void load() {
        Batch batch = bytesLoaded < sizes.tableBytes() ? right.poll() : null;
        if (batch != null) {
            table.add(batch);
            bytesLoaded += tableBytes(shape, part.right().get(pagesLoaded++));
            return;
        }
        ProbeBarrier barrier = new ProbeBarrier();
        barrier.enter(lane, 1);
        if (!finishesRight) {
            barrier.leave(lane);
        }
        marks.beginPass(right.isFinished());
        long spareBytes = sizes.tableBytes() - bytesLoaded;
        join = TableProbe.newJoin(table, new PageReader(part.left(), shape.left, spiller), barrier, lane, spareBytes);
        join.carry(marks);
    }

    @Override
    public void close() {
        table.clear();
    }
}
