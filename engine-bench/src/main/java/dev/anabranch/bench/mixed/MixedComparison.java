package dev.anabranch.bench.mixed;

import dev.anabranch.Engine;
import dev.anabranch.bench.harness.Checks;
import dev.anabranch.bench.harness.Options;
import dev.anabranch.bench.harness.Timing;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.bench.peer.Answers;
import dev.anabranch.bench.peer.DuckDb;
import dev.anabranch.bench.skew.SkewData;
import dev.anabranch.bench.skew.SkewQueries;
import dev.anabranch.bench.tpch.TpchData;
import dev.anabranch.bench.tpch.TpchQueries;
import dev.anabranch.vector.Row;
import java.io.PrintStream;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;

/** The command {@code compare mixed}: four clients loop a long query while a fifth sends short ones at random moments. */
public final class MixedComparison {
    private static final int LONG_CLIENTS = 4;
    private static final long LONGEST_GAP_NANOS = 30_000_000;
    private static final int THROUGHPUT_ROUNDS = 9;
    private static final int QUERIES_PER_ROUND = 4;
    private static final int TINY_ROUNDS = 5_001;

    private final Engine engine;
    private final DuckDb peer;
    private final PrintStream out;
    private final SplittableRandom random;
    private final int samples;
    private final Map<Workload, Set<List<Row>>> answers = new HashMap<>();

    private MixedComparison(Engine engine, DuckDb peer, Options options, PrintStream out) {
        this.engine = engine;
        this.peer = peer;
        this.out = out;
        random = new SplittableRandom(options.seed());
        samples = options.runs(400);
    }

    /** Returns whether every answer was right. */
    public static boolean run(Options options, PrintStream out) throws Exception {
        Map<String, Supplier<Workload>> skew = SkewQueries.all(new SkewData(options.scale(1), options.seed()));
        Workload heavy = Objects.requireNonNull(skew.get("many-groups")).get();
        Workload q6 = Objects.requireNonNull(TpchQueries.all(new TpchData(options.scale(1)), options.seed())
                        .get("q6"))
                .get();
        Checks checks = new Checks();
        try (Engine engine = options.newEngine();
                DuckDb peer = new DuckDb(options.workers())) {
            MixedComparison mixed = new MixedComparison(engine, peer, options, out);
            double tiny = mixed.tinySpeedUp(SmallQueries.tinyCount(options.seed()));
            double[] slowdowns = mixed.slowdowns(heavy, q6, SmallQueries.filteredAggregate(options.seed()));
            double throughput = mixed.longThroughput(heavy);
            double cancel = CancelTimes.worst(engine, options.select(skew), mixed.samples / 2, mixed.random, out);
            out.printf(Locale.ROOT, "%-24s %19.2f%n%n", "worst", cancel);
            for (Map.Entry<Workload, Set<List<Row>>> given : mixed.answers.entrySet()) {
                Answers.check(given.getKey(), given.getValue(), peer.answer(given.getKey()), checks);
            }
            boolean right = checks.report(engine, out);
            out.printf(
                    Locale.ROOT,
                    "slowdown_p50=%.2f slowdown_p99=%.2f long_throughput=%.2f tiny=%.1f%n",
                    slowdowns[0],
                    slowdowns[1],
                    throughput,
                    tiny);
            return right;
        }
    }

    private Client ours(Workload workload) {
        Set<List<Row>> given = answers.computeIfAbsent(workload, _ -> ConcurrentHashMap.newKeySet());
        return () -> given.add(workload.run(engine, engine.options()));
    }

    /** Clients with a connection each, on the copy of the tables that is faster for this query. */
    private List<Client> theirs(Workload workload, int count) throws Exception {
        peer.answer(workload);
        Client plain = theirs(workload, DuckDb.Copy.PLAIN);
        Client compressed = theirs(workload, DuckDb.Copy.COMPRESSED);
        double[] millis = Timing.mediansWithoutWarmUp(5, plain::run, compressed::run);
        List<Client> clients = new ArrayList<>();
        while (clients.size() < count) {
            clients.add(theirs(workload, millis[0] <= millis[1] ? DuckDb.Copy.PLAIN : DuckDb.Copy.COMPRESSED));
        }
        return clients;
    }

    private Client theirs(Workload workload, DuckDb.Copy copy) throws SQLException {
        PreparedStatement statement = peer.prepareApart(workload.sql(), copy);
        return () -> DuckDb.run(statement);
    }

    private double tinySpeedUp(Workload tiny) throws Exception {
        double[] millis =
                Timing.medians(TINY_ROUNDS, ours(tiny)::run, theirs(tiny, 1).get(0)::run);
        out.printf(Locale.ROOT, "a count of 8 rows: %.1f us, and DuckDB %.1f us%n%n", millis[0] * 1e3, millis[1] * 1e3);
        return millis[1] / millis[0];
    }

    /** Prints the short queries' latencies, and returns Q6's slowdown under fair scheduling at p50 and p99. */
    private double[] slowdowns(Workload heavy, Workload q6, Workload small) throws Exception {
        List<Client> theirLoad = theirs(heavy, LONG_CLIENTS);
        List<Client> theirShort = List.of(theirs(q6, 1).get(0), theirs(small, 1).get(0));
        List<Client> ourLoad = Collections.nCopies(LONG_CLIENTS, ours(heavy));
        List<Client> ourShort = List.of(ours(q6), ours(small));
        Timing.warmUp(() -> {
            ourLoad.get(0).run();
            for (int i = 0; i < 1_000; i++) {
                ourShort.get(i % 20 == 0 ? 0 : 1).run();
            }
        });
        Timing.warmUp(() -> latencies(ourLoad, ourShort, samples / 10));

        out.printf(
                Locale.ROOT,
                "%-24s %9s %9s %12s %12s%n",
                "latency, ms",
                "Q6 p50",
                "Q6 p99",
                "10,000 p50",
                "10,000 p99");
        double idle = report("idle", List.of(), ourShort)[0];
        double[] fair = report("load, fair", ourLoad, ourShort);
        engine.setFairScheduling(false);
        report("load, fairness off", ourLoad, ourShort);
        engine.setFairScheduling(true);
        report("DuckDB idle", List.of(), theirShort);
        report("DuckDB load", theirLoad, theirShort);
        out.println();
        return new double[] {fair[0] / idle, fair[1] / idle};
    }

    /** Prints a line, and returns the first short query's p50 and p99. */
    private double[] report(String title, List<Client> load, List<Client> shortQueries) throws Exception {
        double[] figures = Arrays.stream(latencies(load, shortQueries, samples))
                .flatMapToDouble(
                        times -> DoubleStream.of(Timing.percentile(times, 0.5), Timing.percentile(times, 0.99)))
                .toArray();
        out.printf(
                Locale.ROOT,
                "%-24s %9.2f %9.2f %12.3f %12.3f%n",
                title,
                figures[0],
                figures[1],
                figures[2],
                figures[3]);
        return figures;
    }

    private double[][] latencies(List<Client> longQueries, List<Client> shortQueries, int count) throws Exception {
        double[][] millis = new double[shortQueries.size()][count];
        // Clients that started together would stay in step, as independent ones do not.
        long gapNanos = longQueries.isEmpty() ? 0 : (long) (longQueries.get(0).timeMillis() * 1e6);
        Load load = new Load(longQueries, Long.MAX_VALUE, gapNanos);
        try (load) {
            for (int sample = 0; sample < count; sample++) {
                for (int query = 0; query < millis.length; query++) {
                    TimeUnit.NANOSECONDS.sleep(random.nextLong(LONGEST_GAP_NANOS));
                    millis[query][sample] = shortQueries.get(query).timeMillis();
                }
            }
        }
        return millis;
    }

    /** The long clients' rate with fair scheduling over their rate without. */
    private double longThroughput(Workload heavy) throws Exception {
        List<Client> clients = Collections.nCopies(LONG_CLIENTS, ours(heavy));
        Function<Boolean, Timing.Contestant> round = isFair -> () -> {
            engine.setFairScheduling(isFair);
            new Load(clients, QUERIES_PER_ROUND, 0).awaitRounds();
        };
        double[] millis = Timing.mediansWithoutWarmUp(THROUGHPUT_ROUNDS, round.apply(false), round.apply(true));
        out.printf(
                Locale.ROOT,
                "%d long queries: %.0f ms when fair, %.0f ms with fairness off%n%n",
                LONG_CLIENTS * QUERIES_PER_ROUND,
                millis[1],
                millis[0]);
        return millis[0] / millis[1];
    }
}
