package example.shop;

import dev.anabranch.error.QueryException;
import dev.anabranch.operator.AccumulatingDefinition;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.RowWriter;
import dev.anabranch.vector.Vector;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Turns clicks into visits. A user's visit ends when the next click is more than {@code gap} away. A click with a NULL is ignored. */
record GroupIntoVisits(String user, String time, Duration gap) implements AccumulatingDefinition {
    @Override
    public Schema outputSchema(Schema input) {
        return Schema.of(
                require(input, user, Type.BIGINT),
                require(input, time, Type.TIMESTAMP).renamed("start"),
                Column.notNull("end", Type.TIMESTAMP),
                Column.notNull("clicks", Type.BIGINT));
    }

    /** Refusing a column here puts the error on the line that wrote the plan. */
    private static Column require(Schema input, String name, Type type) {
        if (!input.column(name).type().equals(type)) {
            throw QueryException.invalidPlan("visits need " + name + " to be a " + type);
        }
        return Column.notNull(name, type);
    }

    /** The planner does whatever it takes to meet this, on as many lanes as it has. */
    @Override
    public Need need(int input) {
        return Need.together(List.of(user)).sortedBy(List.of(SortKey.asc(user), SortKey.asc(time)));
    }

    @Override
    public Set<String> columnsRead(int input, Schema available, Set<String> wanted) {
        return Set.of(user, time);
    }

    @Override
    public State newState(OperatorContext context) {
        return new OpenVisit(context.inputSchema(0));
    }

    /** Only the visit under way is held, so there is nothing to reserve or spill. */
    private final class OpenVisit implements State {
        private final Schema input;
        private final long gapMicros = TimeUnit.MICROSECONDS.convert(gap);
        private long visitor;
        private long start;
        private long end;
        private long clicks;

        OpenVisit(Schema input) {
            this.input = input;
        }

        @Override
        public void add(Batch batch, RowWriter out) {
            Vector users = batch.column(input.indexOf(user));
            Vector times = batch.column(input.indexOf(time));
            for (int row = 0; row < batch.rowCount(); row++) {
                if (users.isNull(row) || times.isNull(row)) {
                    continue;
                }
                long at = times.getLong(row);
                // Two times can be more than Long.MAX_VALUE apart.
                if (clicks == 0 || users.getLong(row) != visitor || Long.compareUnsigned(at - end, gapMicros) > 0) {
                    finish(out);
                    visitor = users.getLong(row);
                    start = at;
                }
                end = at;
                clicks++;
            }
        }

        @Override
        public boolean finish(RowWriter out) {
            if (clicks > 0) {
                out.setLong(0, visitor)
                        .setLong(1, start)
                        .setLong(2, end)
                        .setLong(3, clicks)
                        .endRow();
            }
            clicks = 0;
            return true;
        }
    }
}
