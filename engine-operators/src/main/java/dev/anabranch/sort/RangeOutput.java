package dev.anabranch.sort;

import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.Step;
import dev.anabranch.vector.Batch;

/** One lane of a parallel sort's output. Each range that it claims is a split. */
final class RangeOutput implements Operator {
    private final RangeReader reader;
    private final int[] columns;
    private boolean isInSplit;

    RangeOutput(OperatorContext context, RangeReader reader) {
        this.reader = reader;
        columns = context.inputSchema(0).indexesOf(context.outputSchema().names());
    }

    @Override
    public Step step() {
        if (!isInSplit) {
            Step step = reader.advance();
            isInSplit = step == null;
            return step != null ? step : new Step.SplitBoundary(reader.number(), false);
        }
        Batch batch = reader.read(Long.MAX_VALUE);
        if (batch != null) {
            return Step.emit(batch.project(columns));
        }
        reader.release();
        isInSplit = false;
        return new Step.SplitBoundary(reader.number(), true);
    }

    @Override
    public void close() {
        reader.close();
    }
}
