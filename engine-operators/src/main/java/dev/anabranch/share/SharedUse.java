package dev.anabranch.share;

import dev.anabranch.operator.Input;
import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.operator.Step;
import dev.anabranch.scan.ScanDefinition;
import dev.anabranch.spill.Spiller;
import dev.anabranch.stream.BatchCutter;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import java.util.concurrent.atomic.AtomicInteger;

/** One use of a shared sub-plan within one query. Its lanes claim pieces as those of a scan claim splits. */
final class SharedUse implements OperatorFactory {
    private static final int PIECE_TEXT_BYTES = 256 << 10;

    final SharedRows rows;
    private final int[] columns;
    private final boolean isFirst;
    private final AtomicInteger claimed = new AtomicInteger();

    /** The first use answers for the memory of the rows, and stays open until the last has ended. */
    SharedUse(SharedRows rows, Schema wanted, boolean isFirst) {
        this.isFirst = isFirst;
        this.rows = rows;
        columns = rows.schema().indexesOf(wanted.names());
    }

    @Override
    public int usefulLanes() {
        return ScanDefinition.lanesFor(rows.rowCount(), rows.schema());
    }

    @Override
    public Operator openSink(int input, LaneContext lane) {
        return new Storing(BatchCutter.cutting(lane.input(0)));
    }

    @Override
    public Operator open(LaneContext lane) {
        return new Reading();
    }

    @Override
    public long spillableBytes() {
        return isFirst ? rows.spillableBytes() : 0;
    }

    @Override
    public void spill() {
        rows.spill();
    }

    private final class Storing implements Operator {
        private final Input input;
        private BatchBuffer open = new BatchBuffer(rows.schema());
        private long split;

        Storing(Input input) {
            this.input = input;
        }

        @Override
        public Step step() {
            Batch batch = input.poll();
            if (batch != null) {
                if (open.rowCount() + batch.rowCount() > rows.context.batchRows()
                        || open.textBytes() > PIECE_TEXT_BYTES) {
                    endPiece();
                }
                long before = open.rowCount() == 0 ? 0 : open.retainedBytes();
                open.append(batch, null, 0, batch.rowCount());
                rows.context.memory().reserve(open.retainedBytes() - before);
            }
            if (input.isFinished()) {
                endPiece();
            }
            return input.needOrDone();
        }

        @Override
        public boolean cross(Step.SplitBoundary boundary) {
            if (rows.followsSplits) {
                endPiece();
                split = boundary.split();
            }
            return false;
        }

        private void endPiece() {
            if (open.rowCount() > 0) {
                rows.add(split, open);
                open = new BatchBuffer(rows.schema());
            }
        }
    }

    private final class Reading implements Operator {
        private final Spiller spiller = rows.context.spill().newSpiller();
        private final BatchBuffer buffer = new BatchBuffer(rows.schema());
        private int piece;

        /** The steps that are left for the current piece: its rows, then its end. */
        private int stepsLeft;

        @Override
        public Step step() {
            if (stepsLeft == 0) {
                piece = claimed.getAndIncrement();
                stepsLeft = 2;
                return piece < rows.pieceCount() ? new Step.SplitBoundary(piece, false) : Step.DONE;
            }
            return --stepsLeft == 0
                    ? new Step.SplitBoundary(piece, true)
                    : Step.emit(rows.read(piece, spiller, buffer).project(columns));
        }
    }
}
