package dev.anabranch.join;

import dev.anabranch.operator.Operator;
import dev.anabranch.operator.Step;
import dev.anabranch.stream.Numbering;
import dev.anabranch.vector.Batch;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * Gives the rows of a spilled join in the order of one lane's left rows, and between the same split boundaries. The left
 * rows are numbered before they are partitioned, and the joined rows are merged by number.
 */
final class LeftOrder {
    /** A boundary, and the number of the first left row after it. */
    private record Held(Step.SplitBoundary boundary, long number) {}

    final JoinShape numbered;

    private final String column;
    private final int[] givenColumns;
    private final Queue<Held> boundaries = new ArrayDeque<>();
    private final Numbering numbering = new Numbering();

    LeftOrder(JoinShape shape) {
        column = new SpareNames(shape.left, shape.stored, shape.output).like("left row");
        numbered = shape.carrying(column);
        givenColumns = numbered.output.indexesOf(shape.output.names());
    }

    Batch number(Batch left) {
        return numbering.number(left);
    }

    void hold(Step.SplitBoundary boundary) {
        boundaries.add(new Held(boundary, numbering.last() + 1));
    }

    /** The rows of a join of numbered rows, in order and without their numbers. */
    Operator restore(Operator join, SpillSizes sizes) {
        return new Restoring(new RunMerge(join, numbered.context, numbered.output, column, sizes));
    }

    private final class Restoring implements Operator {
        private final Operator merged;
        private final int numberColumn = numbered.output.indexOf(column);
        private Batch batch = Batch.of(0);
        private int row;
        private int end;
        private boolean hasEnded;

        Restoring(Operator merged) {
            this.merged = merged;
        }

        @Override
        public Step step() {
            if (row == end && !hasEnded) {
                Step step = merged.step();
                hasEnded = step == Step.Status.DONE;
                if (step instanceof Step.Emit emit) {
                    batch = emit.batch();
                    row = 0;
                    end = batch.rowCount();
                }
                return Step.YIELD;
            }
            long next =
                    boundaries.isEmpty() ? Long.MAX_VALUE : boundaries.element().number();
            int first = row;
            int limit = Math.min(end, row + numbered.context.batchRows());
            while (row < limit && batch.column(numberColumn).getLong(row) < next) {
                row++;
            }
            if (row > first) {
                return Step.emit(batch.project(givenColumns).slice(first, row - first));
            }
            return boundaries.isEmpty() ? Step.DONE : boundaries.remove().boundary();
        }

        @Override
        public void close() {
            merged.close();
        }
    }
}
