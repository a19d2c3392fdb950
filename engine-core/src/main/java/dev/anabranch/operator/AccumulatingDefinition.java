package dev.anabranch.operator;

import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.RowWriter;
import java.util.List;

/**
 * An operator of one input that takes its rows in and writes rows out, as it goes or at the end, and so needs no {@link
 * Operator#step}. It runs in one lane unless {@link #need} allows more; each lane then accumulates its own rows.
 */
public interface AccumulatingDefinition extends OperatorDefinition {
    /** The output columns for an input's. */
    Schema outputSchema(Schema input);

    /** Called once for each lane, even one that gets no rows. */
    State newState(OperatorContext context);

    @Override
    default Schema outputSchema(List<Schema> inputs) {
        return outputSchema(SoleInput.of(this, inputs));
    }

    @Override
    default OperatorFactory start(OperatorContext context) {
        return lane -> new Accumulating(context, lane.input(0), newState(context));
    }

    /** What one lane has accumulated. One thread at a time calls it. It ends each row that it writes with {@link RowWriter#endRow}. */
    interface State extends AutoCloseable {
        /** Takes in a borrowed batch, and writes any rows that are complete already. */
        void add(Batch batch, RowWriter out);

        /**
         * After the last batch, writes remaining rows and says whether that was all. It is called again until it does, so
         * a large result can come a row or a few at a time.
         */
        boolean finish(RowWriter out);

        /** See {@link Operator#spillableBytes}. */
        default long spillableBytes() {
            return 0;
        }

        /** See {@link Operator#spill}. */
        default void spill() {}

        /** Called once, however the query ends. */
        @Override
        default void close() {}
    }
}
