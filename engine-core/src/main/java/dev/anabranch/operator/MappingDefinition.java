package dev.anabranch.operator;

import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * An operator of one input that turns each batch into another, in any lane, and so needs no {@link Operator#step}. If it
 * keeps the rows' order and key values, it can say so in {@link #gives} and save the plan a sort or an exchange.
 */
public interface MappingDefinition extends OperatorDefinition {
    /** The output columns for an input's. */
    Schema outputSchema(Schema input);

    /**
     * Called once for each lane, so the function may have state and buffers of its own. The batch that it returns may be
     * empty or a view of its argument, and must stay unchanged until its next call.
     */
    UnaryOperator<Batch> newMapper(OperatorContext context);

    @Override
    default Schema outputSchema(List<Schema> inputs) {
        return outputSchema(SoleInput.of(this, inputs));
    }

    @Override
    default Need need(int input) {
        return Need.anyLane();
    }

    @Override
    default OperatorFactory start(OperatorContext context) {
        return lane -> Operator.mapping(lane.input(0), newMapper(context));
    }
}
