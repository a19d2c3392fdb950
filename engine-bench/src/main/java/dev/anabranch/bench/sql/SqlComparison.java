package dev.anabranch.bench.sql;

import dev.anabranch.Engine;
import dev.anabranch.bench.harness.Checks;
import dev.anabranch.bench.harness.Options;
import dev.anabranch.bench.harness.Timing;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.bench.peer.Answers;
import dev.anabranch.bench.peer.DuckDb;
import dev.anabranch.bench.peer.SideBySide;
import dev.anabranch.bench.tpch.TpchData;
import dev.anabranch.bench.tpch.TpchQueries;
import java.io.PrintStream;
import java.sql.PreparedStatement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The command {@code compare sql}: TPC-H from its text through JDBC, beside the hand-written plans and two peers. */
public final class SqlComparison {
    private static final Duration PEER_WARM_UP = Duration.ofMillis(200);
    private static final double MILLIS_TIMED = 2_500;
    private static final Duration WARMING_SPELL = Duration.ofMillis(600);
    private static final int FEWEST_ROUNDS = 5;
    private static final int MOST_ROUNDS = 31;
    private static final int PREPARING_ROUNDS = 15;
    private static final Duration CALCITE_LIMIT = Duration.ofSeconds(5);

    /** One query's median times in milliseconds. */
    private record Times(double sql, double plan, double duckDb) {}

    private final Engine engine;
    private final SqlDatabase database;
    private final DuckDb peer;
    private final Checks checks = new Checks();

    private SqlComparison(Engine engine, SqlDatabase database, DuckDb peer) {
        this.engine = engine;
        this.database = database;
        this.peer = peer;
    }

    /** Returns whether every answer was right, and came from the engine alone. */
    public static boolean run(Options options, PrintStream out) throws Exception {
        List<Workload> workloads = options.select(TpchQueries.all(new TpchData(options.scale(1)), options.seed()));
        try (Engine engine = options.newEngine();
                SqlDatabase database = SqlDatabase.on(engine, TpchSql.tables(workloads));
                DuckDb peer = new DuckDb(options.workers())) {
            return new SqlComparison(engine, database, peer).run(workloads, out);
        }
    }

    private boolean run(List<Workload> workloads, PrintStream out) throws Exception {
        int fallbacks = 0;
        for (Workload workload : workloads) {
            fallbacks += database.fallsBack(TpchSql.text(workload)) ? 1 : 0;
        }
        double[] prepares = timePreparing(workloads);
        List<Times> times = new ArrayList<>();
        for (Workload workload : workloads) {
            System.err.println("timing " + workload.name());
            times.add(time(workload));
        }
        out.printf(
                Locale.ROOT,
                "%-10s %9s %9s %9s %9s %9s %9s%n",
                "median ms",
                "prepare",
                "SQL",
                "plan",
                "DuckDB",
                "speed-up",
                "Calcite");
        // Calcite runs last, since a query that it gives up leaves much garbage.
        for (int i = 0; i < times.size(); i++) {
            Times each = times.get(i);
            OptionalDouble calcite = StockCalcite.millis(workloads.get(i), CALCITE_LIMIT);
            out.printf(
                    Locale.ROOT,
                    "%-10s %9.2f %9.2f %9.2f %9.2f %9.2f %9s%n",
                    workloads.get(i).name(),
                    prepares[i],
                    each.sql,
                    each.plan,
                    each.duckDb,
                    each.duckDb / each.sql,
                    calcite.isPresent() ? Math.round(calcite.getAsDouble()) : "-");
        }
        out.println("\nCalcite's time is of one run with its own planning; - where preparing or running took over "
                + CALCITE_LIMIT.toSeconds() + " s.");
        checks.expect("the count of queries that fall back", 0, fallbacks);
        boolean right = checks.report(engine, out);
        double[] speedUps =
                times.stream().mapToDouble(each -> each.duckDb / each.sql).toArray();
        out.printf(
                Locale.ROOT,
                "geomean=%.2f worst=%.2f fallbacks=%d plans_geomean=%.2f vs_plans=%.2f prepare_ms=%.1f%n",
                SideBySide.geomean(speedUps),
                Arrays.stream(speedUps).min().orElseThrow(),
                fallbacks,
                SideBySide.geomean(times.stream()
                        .mapToDouble(each -> each.duckDb / each.plan)
                        .toArray()),
                SideBySide.geomean(
                        times.stream().mapToDouble(each -> each.sql / each.plan).toArray()),
                Arrays.stream(prepares).max().orElseThrow());
        return right;
    }

    private double[] timePreparing(List<Workload> workloads) throws Exception {
        Timing.Contestant[] prepares = workloads.stream()
                .map(TpchSql::text)
                .<Timing.Contestant>map(sql -> () -> database.prepare(sql).close())
                .toArray(Timing.Contestant[]::new);
        Timing.warmUp(() -> Timing.mediansWithoutWarmUp(1, prepares));
        return Timing.mediansWithoutWarmUp(PREPARING_ROUNDS, prepares);
    }

    /** Every run's answer is kept and checked afterwards, since cold and hot runs use different loops. */
    private Times time(Workload workload) throws Exception {
        List<List<@Nullable Object>> expected = peer.answer(workload);
        List<List<List<@Nullable Object>>> answers = new ArrayList<>();
        try (PreparedStatement ours = database.prepare(TpchSql.text(workload));
                PreparedStatement plain = peer.prepare(workload.sql(), DuckDb.Copy.PLAIN);
                PreparedStatement compressed = peer.prepare(workload.sql(), DuckDb.Copy.COMPRESSED)) {
            Timing.Contestant[] contestants = {
                () -> answers.add(SqlDatabase.run(ours)),
                () -> workload.run(engine, engine.options()),
                () -> DuckDb.run(plain),
                () -> DuckDb.run(compressed)
            };
            Timing.repeat(contestants[2], PEER_WARM_UP);
            Timing.repeat(contestants[3], PEER_WARM_UP);
            Timing.warmUp(() -> Timing.mediansWithoutWarmUp(1, contestants[0], contestants[1]), WARMING_SPELL);
            double round =
                    Arrays.stream(Timing.mediansWithoutWarmUp(1, contestants)).sum();
            double[] millis = Timing.mediansWithoutWarmUp(
                    (int) Math.clamp(MILLIS_TIMED / round, FEWEST_ROUNDS, MOST_ROUNDS), contestants);
            for (List<List<@Nullable Object>> answer : new HashSet<>(answers)) {
                Answers.check(workload, Set.of(TpchSql.asRows(answer, ours)), expected, checks);
            }
            return new Times(millis[0], millis[1], Math.min(millis[2], millis[3]));
        }
    }
}
