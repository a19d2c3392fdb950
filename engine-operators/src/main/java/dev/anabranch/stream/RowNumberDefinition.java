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
import java.util.List;
import java.util.Set;

/**
 * Adds a BIGINT column that counts rows from 1 in an order, or as they come if there is none.
 *
 * @param bySplits whether it numbers in source order on all lanes, which the planner chooses where that is the order
 */
public record RowNumberDefinition(String column, List<SortKey> order, boolean bySplits) implements OperatorDefinition {
    public RowNumberDefinition(String column, List<SortKey> order) {
        this(column, order, false);
    }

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
        return (bySplits ? Need.anyLane() : Need.oneLane()).sortedBy(order);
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
        SplitCounts counts = new SplitCounts();
        return lane -> lane.laneCount() == 1
                ? Operator.mapping(lane.input(0), new Numbering()::number)
                : new SplitNumbering(context, lane, counts);
    }
}
