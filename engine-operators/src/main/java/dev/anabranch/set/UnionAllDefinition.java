package dev.anabranch.set;

import dev.anabranch.key.Sieve;
import dev.anabranch.operator.Input;
import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.Layout;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.operator.Step;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * All rows of inputs whose columns have the same names and types. Each lane reads the inputs in turn, and goes on to
 * the next as soon as one has nothing left for it, whatever the other lanes are doing.
 */
public record UnionAllDefinition(int inputCount) implements OperatorDefinition {
    /** The columns of the first schema, each nullable if it is so in any. */
    public static Schema covering(List<Schema> schemas) {
        return Schema.of(schemas.get(0).columns().stream()
                .map(column -> new Column(
                        column.name(),
                        column.type(),
                        schemas.stream()
                                .anyMatch(each -> each.column(column.name()).isNullable())))
                .toList());
    }

    @Override
    public String name() {
        return "union all";
    }

    @Override
    public Schema outputSchema(List<Schema> inputs) {
        return covering(inputs);
    }

    @Override
    public Need need(int input) {
        return Need.anyLane();
    }

    @Override
    public Layout gives(List<Layout> inputs) {
        return Layout.ANY;
    }

    @Override
    public Set<String> columnsRead(int input, Schema available, Set<String> wanted) {
        return wanted;
    }

    @Override
    public OperatorFactory start(OperatorContext context) {
        int[][] columns = new int[inputCount][];
        Arrays.setAll(
                columns,
                i -> context.inputSchema(i).indexesOf(context.outputSchema().names()));
        return lane -> new UnionAll(lane, columns);
    }

    private static final class UnionAll implements Operator {
        private final LaneContext lane;
        private final int[][] columns;
        private int current;

        UnionAll(LaneContext lane, int[][] columns) {
            this.lane = lane;
            this.columns = columns;
        }

        @Override
        public Step step() {
            Input input = lane.input(current);
            Batch batch = input.poll();
            if (batch != null) {
                return Step.emit(batch.project(columns[current]));
            } else if (!input.isFinished()) {
                return input.need();
            }
            return ++current == columns.length ? Step.DONE : Step.YIELD;
        }

        @Override
        public void onOffer(int column, Sieve sieve) {
            for (int i = current; i < columns.length; i++) {
                lane.input(i).offer(columns[i][column], sieve);
            }
        }
    }
}
