package dev.anabranch.bench.jmh;

import dev.anabranch.Engine;
import dev.anabranch.bench.features.Feature;
import dev.anabranch.bench.features.FeatureData;
import dev.anabranch.bench.harness.Options;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.*;

/** One feature per operation. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the set-up.
public class FeatureBenchmark {
    /** Any name that {@code compare features} prints. */
    @Param({"group-long-text", "join-many-to-many", "sliding-max", "out-rows"})
    public String feature;

    @Param({"100", "10000000"})
    public int rows;

    private Engine engine;
    private Feature chosen;

    @Setup
    public void setUp() {
        Options options = Options.parse(List.of("--only", feature));
        chosen = options.select(Feature.all(new FeatureData(rows, 0))).get(0);
        engine = options.newEngine();
    }

    @Benchmark
    public Feature.Outcome query() throws Exception {
        return chosen.run(engine);
    }

    @TearDown
    public void tearDown() {
        engine.close();
    }
}
