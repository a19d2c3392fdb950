package dev.anabranch.support;

import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.Layout;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** A host's operator of one input that keeps its columns and layout, with whatever each lane does given as a function. */
public record LaneOperator(
        Need need, boolean isCostlyPerRow, boolean hasSideEffects, Function<LaneContext, Operator> open)
        implements OperatorDefinition {
    /** One that works in any lane. */
    public static LaneOperator of(Function<LaneContext, Operator> open) {
        return new LaneOperator(Need.anyLane(), false, false, open);
    }

    /** Shows each batch, with the number of its lane, to an observer. */
    public static LaneOperator observing(BiConsumer<Integer, Batch> observer) {
        return of(lane -> Operator.mapping(lane.input(0), batch -> {
            observer.accept(lane.lane(), batch);
            return batch;
        }));
    }

    public LaneOperator costly() {
        return new LaneOperator(need, true, hasSideEffects, open);
    }

    public LaneOperator writing() {
        return new LaneOperator(need, isCostlyPerRow, true, open);
    }

    public LaneOperator needing(Need other) {
        return new LaneOperator(other, isCostlyPerRow, hasSideEffects, open);
    }

    @Override
    public String name() {
        return "custom";
    }

    @Override
    public Schema outputSchema(List<Schema> inputs) {
        return inputs.get(0);
    }

    @Override
    public Need need(int input) {
        return need;
    }

    @Override
    public Layout gives(List<Layout> inputs) {
        return inputs.get(0);
    }

    @Override
    public OperatorFactory start(OperatorContext context) {
        return open::apply;
    }
}
