package dev.anabranch.aggregate;

import dev.anabranch.operator.Layout;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.stream.BatchCutter;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import java.util.List;
import java.util.Optional;

/**
 * An aggregate over rows whose groups each lie in one lane, one after another. It holds a batch of groups at most, and
 * keeps their order.
 *
 * @param order an order of the input that has exactly the aggregate's keys
 */
public record StreamAggregateDefinition(AggregateDefinition aggregate, List<SortKey> order)
        implements OperatorDefinition {
    /** The aggregate as a streaming one, if its input is laid out for that. */
    public static Optional<OperatorDefinition> of(AggregateDefinition aggregate, Layout input) {
        List<String> keys = aggregate.keys();
        List<SortKey> order = input.order().stream().limit(keys.size()).toList();
        boolean streams = aggregate.standingGroups().isEmpty()
                && input.distribution().keepsTogether(keys)
                && SortKey.columnsOf(order).containsAll(keys);
        return streams ? Optional.of(new StreamAggregateDefinition(aggregate, order)) : Optional.empty();
    }

    @Override
    public String name() {
        return "stream aggregate";
    }

    @Override
    public String details() {
        return aggregate.details();
    }

    @Override
    public Schema outputSchema(List<Schema> inputs) {
        return aggregate.outputSchema(inputs);
    }

    @Override
    public Need need(int input) {
        return Need.together(aggregate.keys()).sortedBy(order);
    }

    @Override
    public Layout gives(List<Layout> inputs) {
        return inputs.get(0).sortedBy(order);
    }

    @Override
    public OperatorFactory start(OperatorContext context) {
        GroupStates states = aggregate.states(context.inputSchema(0));
        return lane -> new StreamAggregate(context, BatchCutter.cutting(lane.input(0)), states);
    }
}
