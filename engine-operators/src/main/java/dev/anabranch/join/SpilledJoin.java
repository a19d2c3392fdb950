package dev.anabranch.join;

import dev.anabranch.operator.LaneHandle;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.Step;
import dev.anabranch.spill.Spiller;
import dev.anabranch.vector.Batch;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * One lane's work on the {@linkplain Part parts} of a join that has spilled. A part that is too large is partitioned
 * again, for as long as that helps, and otherwise joined a chunk of right rows at a time.
 */
final class SpilledJoin implements Operator {
    /** Partitioning a row again costs about as much as probing with it this often. */
    private static final int COST_OF_SPLITTING = 2;

    private final JoinShape shape;
    private final Deque<Part> parts;
    private final SpillSizes sizes;
    private final LaneHandle lane;
    private final boolean finishesRight;
    private final Spiller spiller;
    private @Nullable Part part;
    private Operator work = () -> Step.DONE;

    /** Without {@code finishesRight}, it gives no right rows by their marks. */
    SpilledJoin(JoinShape shape, Deque<Part> parts, SpillSizes sizes, LaneHandle lane, boolean finishesRight) {
        this.shape = shape;
        this.parts = parts;
        this.sizes = sizes;
        this.lane = lane;
        this.finishesRight = finishesRight;
        spiller = shape.context.spill().newSpiller();
    }

    @Override
    public Step step() {
        Step step = work.step();
        if (step != Step.Status.DONE) {
            return step;
        }
        work.close();
        if (part != null) {
            part.discard(shape.context.spill());
        }
        part = parts.poll();
        if (part == null) {
            work = () -> Step.DONE;
            return Step.DONE;
        }
        long bytes = part.right().stream()
                .mapToLong(page -> ChunkedJoin.tableBytes(shape, page))
                .sum();
        double leftRows = (double) Page.rowCount(part.left());
        long furtherPasses = bytes / sizes.tableBytes();
        boolean splits = part.maySplit()
                && leftRows * (double) furtherPasses
                        > COST_OF_SPLITTING * (leftRows + (double) Page.rowCount(part.right()));
        work = splits
                ? new Split(part, sizes.fanOutFor(bytes))
                : new ChunkedJoin(shape, part, sizes, spiller, lane, finishesRight);
        return Step.YIELD;
    }

    @Override
    public void close() {
        work.close();
    }

    /** Partitions a part again. The finer parts are claimed first, which bounds what is on disk. */
    private final class Split implements Operator {
        private final Part whole;
        private final int fanOut;
        private PageReader reader;
        private Partitioner partitioner;
        private @Nullable Partitions right;

        Split(Part whole, int fanOut) {
            this.whole = whole;
            this.fanOut = fanOut;
            reader = new PageReader(whole.right(), shape.flagged, spiller);
            partitioner = Partitioner.ofRight(shape, whole.level(), fanOut, sizes);
            shape.context.counter("partitions split again").increment();
        }

        @Override
        public Step step() {
            Batch batch = reader.poll();
            if (batch != null) {
                partitioner.add(batch);
            } else if (right == null) {
                right = partitioner.finish();
                reader = new PageReader(whole.left(), shape.left, spiller);
                partitioner = Partitioner.ofLeft(shape, whole.level(), fanOut, sizes);
            } else {
                whole.splitInto(shape.spec.kind(), partitioner.finish(), right).forEach(parts::push);
                return Step.DONE;
            }
            return Step.YIELD;
        }

        @Override
        public void close() {
            partitioner.close();
        }
    }
}
