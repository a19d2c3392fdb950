package dev.anabranch.share;

import dev.anabranch.operator.Layout;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.type.Schema;
import java.util.List;
import java.util.Set;

/**
 * One use of a shared sub-plan. The first use has the sub-plan as a blocking input; the others have none, and read what
 * the first has stored.
 *
 * @param number which of the plan's shared sub-plans it is
 * @param layout what is known of the stored rows: their order, and whether they keep their source's splits
 */
public record ShareDefinition(int number, Schema columns, Layout layout) implements OperatorDefinition {
    @Override
    public String name() {
        return "shared";
    }

    @Override
    public String details() {
        return "sub-plan " + (number + 1) + " (" + String.join(", ", columns.names()) + ")";
    }

    @Override
    public Schema outputSchema(List<Schema> inputs) {
        return columns;
    }

    @Override
    public Need need(int input) {
        return Need.anyLane().whole();
    }

    @Override
    public Layout gives(List<Layout> inputs) {
        return layout;
    }

    @Override
    public OperatorDefinition prunedTo(Set<String> wanted) {
        return new ShareDefinition(number, columns.retain(wanted), layout);
    }

    /** Starts the first use. */
    @Override
    public OperatorFactory start(OperatorContext context) {
        return new SharedUse(new SharedRows(context, layout.hasWholeSplits()), columns, true);
    }

    /** Starts a later use, given the first. */
    public OperatorFactory startAfter(OperatorFactory first) {
        return new SharedUse(((SharedUse) first).rows, columns, false);
    }
}
