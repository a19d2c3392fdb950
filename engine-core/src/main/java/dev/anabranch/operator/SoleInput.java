package dev.anabranch.operator;

import dev.anabranch.error.QueryException;
import dev.anabranch.type.Schema;
import java.util.List;

/** The check that an operator of one input has been given just one. */
final class SoleInput {
    private SoleInput() {}

    static Schema of(OperatorDefinition definition, List<Schema> inputs) {
        if (inputs.size() != 1) {
            throw QueryException.invalidPlan(definition.name() + " takes one input, not " + inputs.size());
        }
        return inputs.get(0);
    }
}
