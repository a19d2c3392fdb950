package dev.anabranch.planner;

import dev.anabranch.error.QueryException;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import java.util.List;
import java.util.Set;

/** Asks for all rows in order. Once the planner has seen to that, nothing is left to run. */
public record OrderDefinition(List<SortKey> keys) implements OperatorDefinition {
    public OrderDefinition {
        if (keys.isEmpty()) {
            throw QueryException.invalidPlan("orderBy needs at least one key");
        }
    }

    @Override
    public Schema outputSchema(List<Schema> inputs) {
        return inputs.get(0);
    }

    @Override
    public Need need(int input) {
        return Need.oneLane().sortedBy(keys);
    }

    @Override
    public Set<String> columnsRead(int input, Schema available, Set<String> wanted) {
        return wanted;
    }

    @Override
    public OperatorFactory start(OperatorContext context) {
        return lane -> Operator.mapping(lane.input(0), batch -> batch);
    }
}
