package dev.anabranch.stream;

import dev.anabranch.error.QueryException;
import dev.anabranch.operator.Input;
import dev.anabranch.operator.Layout;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.operator.Step;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import java.util.List;
import java.util.Set;

/**
 * Skips some rows and passes on the next few, then closes its input.
 *
 * @param inEachLane whether every lane counts for itself, as it may below a gather
 */
public record LimitDefinition(long offset, long count, boolean inEachLane) implements OperatorDefinition {
    /** The count of a limit that only skips. */
    public static final long ALL = Long.MAX_VALUE;

    public LimitDefinition {
        if (offset < 0 || count < 0) {
            throw QueryException.invalidPlan("a limit or offset cannot be negative");
        }
    }

    /** How many input rows it needs if this many of its own are read. */
    public long rowsNeeded(long rowsRead) {
        long passed = Math.min(count, rowsRead);
        return passed > ALL - offset ? ALL : offset + passed;
    }

    @Override
    public String name() {
        return "limit";
    }

    @Override
    public String details() {
        return (count == ALL ? "none" : count)
                + (offset == 0 ? "" : " offset " + offset)
                + (inEachLane ? " in each lane" : "");
    }

    @Override
    public Schema outputSchema(List<Schema> inputs) {
        return inputs.get(0);
    }

    @Override
    public Need need(int input) {
        return inEachLane ? Need.anyLane() : Need.oneLane();
    }

    @Override
    public Layout gives(List<Layout> inputs) {
        return inputs.get(0);
    }

    @Override
    public Set<String> columnsRead(int input, Schema available, Set<String> wanted) {
        return wanted;
    }

    @Override
    public OperatorFactory start(OperatorContext context) {
        return lane -> new Operator() {
            private final Input input = lane.input(0);
            private long toSkip = offset;
            private long toPass = count;

            @Override
            public Step step() {
                Batch batch = input.poll();
                if (batch == null) {
                    return toPass == 0 ? Step.DONE : input.needOrDone();
                }
                int skipped = (int) Math.min(toSkip, batch.rowCount());
                int passed = (int) Math.min(toPass, batch.rowCount() - skipped);
                toSkip -= skipped;
                toPass -= passed;
                return Step.emit(batch.slice(skipped, passed));
            }
        };
    }
}
