package dev.anabranch.stream;

import dev.anabranch.operator.Layout;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Adds a BIGINT column that counts rows from 1 in an order, or as they come if there is none. */
public record RowNumberDefinition(String column, List<SortKey> order) implements OperatorDefinition {
    @Override
    public String name() {
        return "number rows";
    }

    @Override
    public String details() {
        return "as " + column + (order.isEmpty() ? "" : " by " + SortKey.describe(order));
    }

    @Override
    public Schema outputSchema(List<Schema> inputs) {
        return inputs.get(0).plus(List.of(Column.notNull(column, Type.BIGINT)));
    }

    @Override
    public Need need(int input) {
        return Need.oneLane().sortedBy(order);
    }

    @Override
    public Layout gives(List<Layout> inputs) {
        return inputs.get(0);
    }

    @Override
    public Set<String> columnsRead(int input, Schema available, Set<String> wanted) {
        return wanted;
    }

    @Override
    public OperatorFactory start(OperatorContext context) {
        return lane -> Operator.mapping(lane.input(0), new Numbering());
    }

    private static final class Numbering implements UnaryOperator<Batch> {
        private long[] numbers = Scratch.NO_LONGS;
        private long next = 1;

        @Override
        public Batch apply(Batch batch) {
            int count = batch.rowCount();
            numbers = Scratch.atLeast(numbers, count);
            for (int row = 0; row < count; row++) {
                numbers[row] = next + row;
            }
            next += count;
            return batch.beside(Batch.of(count, Vector.of(Type.BIGINT, Storage.of(numbers))));
        }
    }
}
