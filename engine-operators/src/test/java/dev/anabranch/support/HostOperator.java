package dev.anabranch.support;

import dev.anabranch.operator.Need;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** An operator called {@code custom} that a test writes. It has the columns of its first input. */
public record HostOperator(List<Need> needs, boolean hasSideEffects, Function<OperatorContext, OperatorFactory> starter)
        implements OperatorDefinition {
    /** One input, in any lane. */
    public static HostOperator of(Function<OperatorContext, OperatorFactory> starter) {
        return new HostOperator(List.of(Need.anyLane()), false, starter);
    }

    /** Passes every batch on, after showing it to an observer. */
    public static HostOperator observing(Consumer<Batch> observer) {
        return of(context -> lane -> Operator.mapping(lane.input(0), batch -> {
            observer.accept(batch);
            return batch;
        }));
    }

    public HostOperator needing(Need... inputs) {
        return new HostOperator(List.of(inputs), hasSideEffects, starter);
    }

    public HostOperator writing() {
        return new HostOperator(needs, true, starter);
    }

    @Override
    public String name() {
        return "custom";
    }

    @Override
    public Need need(int input) {
        return needs.get(input);
    }

    @Override
    public Schema outputSchema(List<Schema> inputs) {
        return inputs.get(0);
    }

    @Override
    public OperatorFactory start(OperatorContext context) {
        return starter.apply(context);
    }
}
