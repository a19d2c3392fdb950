package dev.anabranch.bench.jmh;

import dev.anabranch.Engine;
import dev.anabranch.bench.harness.Options;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.bench.sql.SqlDatabase;
import dev.anabranch.bench.sql.TpchSql;
import dev.anabranch.bench.tpch.TpchData;
import dev.anabranch.bench.tpch.TpchQueries;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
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

/** A TPC-H query from its text, through JDBC. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the set-up.
public class SqlBenchmark {
    @Param({"q1", "q3", "q6"})
    public String workload;

    @Param("1")
    public double scale;

    private Engine engine;
    private SqlDatabase database;
    private String text;
    private PreparedStatement statement;

    @Setup
    public void setUp() throws SQLException {
        Options options = Options.parse(List.of("--only", workload));
        Workload chosen =
                options.select(TpchQueries.all(new TpchData(scale), 0)).get(0);
        engine = options.newEngine();
        database = SqlDatabase.on(engine, chosen.tables());
        text = TpchSql.text(chosen);
        statement = database.prepare(text);
    }

    @Benchmark
    public void prepare() throws SQLException {
        database.prepare(text).close();
    }

    @Benchmark
    public List<List<@Nullable Object>> query() throws SQLException {
        return SqlDatabase.run(statement);
    }

    @TearDown
    public void tearDown() throws SQLException {
        database.close();
        engine.close();
    }
}
