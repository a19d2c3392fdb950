package dev.anabranch.bench.jmh;

import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.function.Aggregates.max;
import static dev.anabranch.function.Aggregates.sum;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.bench.exchange.ArrayRows;
import dev.anabranch.bench.exchange.Routings;
import dev.anabranch.bench.skew.SkewData;
import dev.anabranch.vector.Row;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.*;

/** Sums by a skewed key behind a repartition that the host has placed, to show what each routing makes of hot keys. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the set-up.
public class SkewedRoutingBenchmark {
    @Param({"0", "1", "2"})
    public double zipf;

    @Param({"2", "16"})
    public int lanes;

    @Param({"hash", "round-robin", "demand", "sampled-range"})
    public String routing;

    @Param("1")
    public double scale;

    private Engine engine;
    private Plan plan;

    @Setup
    public void setUp() {
        SkewData data = new SkewData(scale, 0, zipf);
        plan = Plan.scan(data.sales())
                .select(col("zipf").as(ArrayRows.KEY), col("amount").as("amount"))
                .exchange(Routings.of(routing, lanes, data.zipfKeyLimit()))
                .groupBy(ArrayRows.KEY)
                .aggregate(sum("amount").as("total"))
                .aggregate(max("total"));
        engine = Engine.builder().build();
    }

    @Benchmark
    public List<Row> query() {
        try (Query query = engine.start(plan)) {
            return query.toList();
        }
    }

    @TearDown
    public void tearDown() {
        engine.close();
    }
}
