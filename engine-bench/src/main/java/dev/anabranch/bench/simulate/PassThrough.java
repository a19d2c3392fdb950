package dev.anabranch.bench.simulate;

import dev.anabranch.operator.Layout;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.type.Schema;
import java.util.List;
import java.util.function.IntConsumer;

/** A host's operator that changes nothing, but that the planner must treat as costly or as writing. */
record PassThrough(boolean isCostlyPerRow, boolean hasSideEffects, IntConsumer sawRows) implements OperatorDefinition {
    static PassThrough costly() {
        return new PassThrough(true, false, rows -> {});
    }

    static PassThrough writingTo(Surroundings surroundings) {
        return new PassThrough(false, true, surroundings::write);
    }

    @Override
    public String name() {
        return hasSideEffects ? "write" : "costly";
    }

    @Override
    public Schema outputSchema(List<Schema> inputs) {
        return inputs.get(0);
    }

    @Override
    public Need need(int input) {
        return Need.anyLane();
    }

    @Override
    public Layout gives(List<Layout> inputs) {
        return inputs.get(0);
    }

    @Override
    public OperatorFactory start(OperatorContext context) {
        return lane -> Operator.mapping(lane.input(0), batch -> {
            sawRows.accept(batch.rowCount());
            return batch;
        });
    }
}
