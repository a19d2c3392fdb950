package example.shop;

import static dev.anabranch.function.Aggregates.count;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.table.MemoryTable;
import dev.anabranch.vector.Row;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The custom operator over clicks in arrays, and the reports over the database, on one worker and on two. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(1)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 8, time = 1)
public class VisitsBenchmark {
    @Param({"1", "2"})
    public int workers;

    @Param("2000000")
    public int clicks;

    private Shop shop;
    private Engine engine;
    private Plan visits;

    @Setup
    public void open() {
        shop = new Shop(clicks / 20, clicks);
        engine = Engine.builder().workers(workers).build();
        MemoryTable.Builder table = MemoryTable.builder("clicks", shop.clicks.schema);
        shop.clicks.rows.values().forEach(row -> table.add(out -> Table.copy(row, out)));
        visits = Plan.scan(table.build())
                .apply(new GroupIntoVisits("user", "at", Duration.ofMinutes(30)))
                .aggregate(count());
    }

    @TearDown
    public void close() {
        engine.close();
        shop.close();
    }

    /** With the exchange and the sort that its need calls for. */
    @Benchmark
    public List<Row> operator() {
        return run(visits);
    }

    @Benchmark
    public List<Row> report() {
        return run(shop.clicksByCountry());
    }

    @Benchmark
    public List<Row> reportWithOperator() {
        return run(shop.visitsByCountry());
    }

    private List<Row> run(Plan plan) {
        try (Query query = engine.start(plan)) {
            return query.toList();
        }
    }
}
