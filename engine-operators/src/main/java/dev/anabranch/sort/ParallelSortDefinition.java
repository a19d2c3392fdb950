package dev.anabranch.sort;

import dev.anabranch.operator.Distribution;
import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.Layout;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import java.util.List;
import java.util.Set;

/**
 * Sorts all rows on all lanes. Its output's splits are ranges of the order, so source order is the sorted order.
 *
 * @param kept the columns to give, which need not include the keys
 * @param rowsNeeded how many rows will be read at most; it may leave out some of the later ones
 */
public record ParallelSortDefinition(List<SortKey> keys, Set<String> kept, long rowsNeeded)
        implements OperatorDefinition {
    public ParallelSortDefinition keeping(Set<String> columns) {
        return new ParallelSortDefinition(keys, columns, rowsNeeded);
    }

    @Override
    public String name() {
        return "parallel sort";
    }

    @Override
    public String details() {
        return "by " + SortKey.describe(keys);
    }

    @Override
    public Schema outputSchema(List<Schema> inputs) {
        return inputs.get(0).retain(kept);
    }

    @Override
    public Need need(int input) {
        return Need.anyLane().whole();
    }

    @Override
    public Layout gives(List<Layout> inputs) {
        return new Layout(Distribution.ANY, keys, true);
    }

    @Override
    public OperatorFactory start(OperatorContext context) {
        return new SortingFactory(
                new SortedRanges(new SortSpace(context, context.inputSchema(0), keys, rowsNeeded, 1))) {
            @Override
            public Operator openSink(int input, LaneContext lane) {
                return ranges.openSink(lane, batch -> batch);
            }

            @Override
            public Operator open(LaneContext lane) {
                return new RangeOutput(context, ranges.openReader(lane));
            }
        };
    }
}
