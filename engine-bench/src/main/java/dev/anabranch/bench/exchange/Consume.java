package dev.anabranch.bench.exchange;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.QueryOptions;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.exchange.Routing;
import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.operator.Step;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.VectorBuffer;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ObjIntConsumer;

/**
 * Takes every column of every row in whatever lanes it finds them, and gives one row: the sum of the first column.
 *
 * @param onBatch is given each batch and the number of its lane
 */
record Consume(Need need, ObjIntConsumer<Batch> onBatch) implements OperatorDefinition {
    /** The sum of the first column of what comes out of an exchange. */
    static long run(Engine engine, QueryOptions options, Plan rows, Exchange exchange, ObjIntConsumer<Batch> onBatch) {
        Need need = exchange.routing() == Routing.Blind.BROADCAST ? Need.replicated() : Need.anyLane();
        try (Query query = engine.start(rows.exchange(exchange).apply(new Consume(need.whole(), onBatch)), options)) {
            return query.toList().get(0).getLong("sum");
        }
    }

    @Override
    public Schema outputSchema(List<Schema> inputs) {
        return Schema.of(Column.notNull("sum", Type.BIGINT));
    }

    @Override
    public Need need(int input) {
        return need;
    }

    @Override
    public OperatorFactory start(OperatorContext context) {
        LongAdder sum = new LongAdder();
        return new OperatorFactory() {
            @Override
            public Operator openSink(int input, LaneContext lane) {
                ColumnAdder adder = new ColumnAdder();
                return () -> {
                    Batch batch = lane.input(0).poll();
                    if (batch != null) {
                        sum.add(adder.sumOf(batch, 0));
                        onBatch.accept(batch, lane.lane());
                    }
                    return lane.input(0).needOrDone();
                };
            }

            @Override
            public Operator open(LaneContext lane) {
                Batch result = Batch.of(1, VectorBuffer.constant(Type.BIGINT, sum.sum()));
                return List.of(Step.emit(result), Step.DONE).iterator()::next;
            }
        };
    }
}
