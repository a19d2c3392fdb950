package dev.anabranch.sort;

import dev.anabranch.error.QueryException;
import dev.anabranch.operator.Layout;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Sorts each lane's rows.
 *
 * @param rowsNeeded how many of them will be read at most; if few, it keeps only those, as a top-N
 */
public record SortDefinition(List<SortKey> keys, long rowsNeeded) implements OperatorDefinition {
    public SortDefinition {
        if (keys.isEmpty()) {
            throw QueryException.invalidPlan("a sort needs at least one key");
        }
    }

    public boolean isTopN() {
        return rowsNeeded <= BestRows.MAX_ROWS;
    }

    @Override
    public String name() {
        return isTopN() ? "top-N" : "sort";
    }

    @Override
    public String details() {
        return (isTopN() ? rowsNeeded + " " : "") + "by " + SortKey.describe(keys);
    }

    @Override
    public Schema outputSchema(List<Schema> inputs) {
        inputs.get(0).indexesOf(SortKey.columnsOf(keys));
        return inputs.get(0);
    }

    @Override
    public Need need(int input) {
        return Need.anyLane();
    }

    @Override
    public Layout gives(List<Layout> inputs) {
        return inputs.get(0).sortedBy(keys);
    }

    @Override
    public Set<String> columnsRead(int input, Schema available, Set<String> wanted) {
        Set<String> read = new HashSet<>(wanted);
        read.addAll(SortKey.columnsOf(keys));
        return read;
    }

    @Override
    public OperatorFactory start(OperatorContext context) {
        return lane -> new Sort(context, lane, this);
    }
}
