package dev.anabranch.bench.jmh;

import dev.anabranch.Engine;
import dev.anabranch.bench.harness.Options;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.bench.skew.ForcedShapes;
import dev.anabranch.bench.skew.SkewData;
import dev.anabranch.bench.skew.SkewQueries;
import dev.anabranch.bench.tpch.TpchData;
import dev.anabranch.bench.tpch.TpchQueries;
import dev.anabranch.vector.Row;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.openjdk.jmh.annotations.*;

/** One whole query per operation, from its start to its last row. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the set-up.
public class WorkloadBenchmark {
    /** Any TPC-H query, such a query with {@code plain-} before it, a skew workload, or a forced shape. */
    @Param({"q1", "q3", "q6", "zipf-join", "skewed-sort", "ordered-export", "forced-ordered-export"})
    public String workload;

    @Param("1")
    public String scale;

    @Param("0")
    public String seed;

    /** Empty for one per core. */
    @Param("")
    public String workers;

    /** Empty to let the engine choose. */
    @Param("")
    public String lanes;

    /** The exponent of the skew suite's hot keys. */
    @Param("1")
    public double zipf;

    /** In MiB, to make a workload spill; 0 for the default. */
    @Param("0")
    public long budget;

    private Engine engine;
    private Workload chosen;

    @Setup
    public void setUp() {
        List<String> words = new ArrayList<>();
        Map.of("--only", workload, "--scale", scale, "--seed", seed, "--workers", workers, "--lanes", lanes)
                .forEach((name, value) -> {
                    if (!value.isEmpty()) {
                        words.addAll(List.of(name, value));
                    }
                });
        Options options = Options.parse(words);
        Map<String, Supplier<Workload>> all =
                new LinkedHashMap<>(TpchQueries.all(new TpchData(options.scale(1)), options.seed()));
        TpchQueries.all(TpchData.plain(options.scale(1), options.seed()), options.seed())
                .forEach((name, query) -> all.put("plain-" + name, query));
        SkewData skewed = new SkewData(options.scale(1), options.seed(), zipf);
        all.putAll(SkewQueries.all(skewed));
        ForcedShapes.all(skewed).forEach((name, shape) -> all.put("forced-" + name, shape));
        chosen = options.select(all).get(0);
        engine = options.newEngine();
        if (budget > 0) {
            engine.setMemoryBudget(budget << 20);
        }
    }

    @Benchmark
    public List<Row> query() {
        return chosen.run(engine, engine.options());
    }

    @TearDown
    public void tearDown() {
        engine.close();
    }
}
