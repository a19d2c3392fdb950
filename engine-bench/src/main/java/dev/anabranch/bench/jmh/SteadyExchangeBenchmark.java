package dev.anabranch.bench.jmh;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.bench.exchange.ArrayRows;
import dev.anabranch.bench.exchange.Routings;
import dev.anabranch.operator.Layout;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.operator.Step;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.*;

/**
 * One packet per operation from an endless repartition, through the gather to the reader. Its source allocates
 * nothing, so with {@code -prof gc} it shows what a steady exchange does.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(1)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the set-up.
public class SteadyExchangeBenchmark {
    private static final int BATCH_ROWS = 4096;

    @Param({"hash", "round-robin", "demand", "range"})
    public String routing;

    @Param("4")
    public int lanes;

    @Param({"narrow", "wide"})
    public String rows;

    private Engine engine;
    private Query query;
    private Iterator<Batch> packets;

    /** Gives the same batch for ever, in every lane. */
    private record Repeat(ArrayRows table) implements OperatorDefinition {
        @Override
        public Schema outputSchema(List<Schema> inputs) {
            return table.schema();
        }

        @Override
        public Layout gives(List<Layout> inputs) {
            return Layout.ANY;
        }

        @Override
        public OperatorFactory start(OperatorContext context) {
            Step emit = Step.emit(table.rows());
            return lane -> () -> emit;
        }
    }

    @Setup
    public void setUp() {
        ArrayRows table = rows.equals("wide") ? ArrayRows.wide(BATCH_ROWS) : ArrayRows.narrow(BATCH_ROWS);
        engine = Engine.builder().build();
        query = engine.start(
                Plan.of(new Repeat(table)).exchange(Routings.of(routing, lanes, BATCH_ROWS)),
                engine.options().withForcedLanes(lanes));
        packets = query.batches().iterator();
    }

    @Benchmark
    public Batch packet() {
        return packets.next();
    }

    @TearDown
    public void tearDown() {
        query.close();
        engine.close();
    }
}
