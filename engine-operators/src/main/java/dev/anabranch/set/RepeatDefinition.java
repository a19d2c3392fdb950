package dev.anabranch.set;

import dev.anabranch.operator.Input;
import dev.anabranch.operator.Layout;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.operator.Step;
import dev.anabranch.stream.BatchCutter;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Selector;
import dev.anabranch.vector.Vector;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives each row as often as one of its columns says, which is not NULL. */
public record RepeatDefinition(String countColumn) implements OperatorDefinition {
    @Override
    public String name() {
        return "repeat";
    }

    @Override
    public String details() {
        return countColumn;
    }

    @Override
    public Schema outputSchema(List<Schema> inputs) {
        return inputs.get(0);
    }

    @Override
    public Need need(int input) {
        return Need.anyLane();
    }

    @Override
    public Layout gives(List<Layout> inputs) {
        return inputs.get(0);
    }

    @Override
    public Set<String> columnsRead(int input, Schema available, Set<String> wanted) {
        Set<String> read = new HashSet<>(wanted);
        read.add(countColumn);
        return read;
    }

    @Override
    public OperatorFactory start(OperatorContext context) {
        return lane -> new Repeat(lane.input(0), context.inputSchema(0).indexOf(countColumn), context.batchRows());
    }

    private static final class Repeat implements Operator {
        private final Input input;
        private final int countColumn;
        private final int[] rows;
        private final Selector selector = new Selector();
        private final BatchCutter cutter = new BatchCutter();
        private @Nullable Batch batch;
        private int row;
        private long given;

        Repeat(Input input, int countColumn, int batchRows) {
            this.input = input;
            this.countColumn = countColumn;
            rows = new int[batchRows];
        }

        @Override
        public Step step() {
            if (cutter.hasNext()) {
                return Step.emit(cutter.next());
            } else if (batch == null || row == batch.rowCount()) {
                batch = input.poll();
                row = 0;
            }
            if (batch == null) {
                return input.needOrDone();
            }
            Vector counts = batch.column(countColumn);
            int count = 0;
            while (count < rows.length && row < batch.rowCount()) {
                if (given < counts.getLong(row)) {
                    rows[count++] = row;
                    given++;
                } else {
                    row++;
                    given = 0;
                }
            }
            return Step.emit(cutter.first(selector.select(batch, rows, count)));
        }
    }
}
