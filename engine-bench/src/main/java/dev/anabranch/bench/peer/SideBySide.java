package dev.anabranch.bench.peer;

import dev.anabranch.Engine;
import dev.anabranch.bench.harness.Checks;
import dev.anabranch.bench.harness.Options;
import dev.anabranch.bench.harness.Timing;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.source.TableSource;
import dev.anabranch.vector.Row;
import java.io.PrintStream;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;

/** Times workloads on both engines, turn by turn. DuckDB gets the faster of its two copies of the tables. */
public final class SideBySide implements AutoCloseable {
    /** Native code has only caches to warm. */
    private static final Duration PEER_WARM_UP = Duration.ofMillis(500);

    private static final double MILLIS_TIMED = 8_000;
    private static final int FEWEST_ROUNDS = 5;
    private static final int MOST_ROUNDS = 51;
    private static final int LARGEST_SCALE_HELD_TWICE = 3;

    private final Engine engine;
    private final DuckDb peer;
    private final PrintStream out;
    private final Checks checks;
    private final boolean isLarge;

    public SideBySide(Engine engine, Options options, PrintStream out, Checks checks) throws SQLException {
        this.engine = engine;
        this.out = out;
        this.checks = checks;
        peer = new DuckDb(options.workers());
        isLarge = options.scale(1) > LARGEST_SCALE_HELD_TWICE;
    }

    public static double geomean(double[] values) {
        return Math.exp(Arrays.stream(values).map(Math::log).average().orElseThrow());
    }

    /** The speed-up on each workload's one next execution. */
    public double[] timeOnce(List<Workload> workloads) throws Exception {
        return time(workloads, "first run, ms", contestants -> Timing.mediansWithoutWarmUp(1, contestants));
    }

    /** Each workload's speed-up after warming up. */
    public double[] timeWarm(List<Workload> workloads) throws Exception {
        return time(workloads, "median ms", contestants -> {
            Timing.repeat(contestants[1], PEER_WARM_UP);
            Timing.repeat(contestants[2], PEER_WARM_UP);
            Timing.warmUp(contestants[0]);
            double round =
                    Arrays.stream(Timing.mediansWithoutWarmUp(1, contestants)).sum();
            return Timing.mediansWithoutWarmUp(
                    (int) Math.clamp(MILLIS_TIMED / round, FEWEST_ROUNDS, MOST_ROUNDS), contestants);
        });
    }

    private interface Method {
        /** The times of our run, and of the peer's on its plain and its compressed tables. */
        double[] time(Timing.Contestant[] contestants) throws Exception;
    }

    private double[] time(List<Workload> workloads, String title, Method method) throws Exception {
        for (Workload workload : isLarge ? List.<Workload>of() : workloads) {
            for (TableSource table : workload.tables()) {
                peer.load(table);
            }
        }
        out.printf(Locale.ROOT, "%-16s %12s %12s %12s %9s%n", title, "Anabranch", "DuckDB", "compressed", "speed-up");
        double[] speedUps = new double[workloads.size()];
        for (int i = 0; i < speedUps.length; i++) {
            if (isLarge) {
                peer.loadSparingly(workloads.get(i));
            }
            double[] millis = time(workloads.get(i), method);
            speedUps[i] = Math.min(millis[1], millis[2]) / millis[0];
            out.printf(
                    Locale.ROOT,
                    "%-16s %12.2f %12.2f %12.2f %9.2f%n",
                    workloads.get(i).name(),
                    millis[0],
                    millis[1],
                    millis[2],
                    speedUps[i]);
        }
        out.println();
        return speedUps;
    }

    /** Every run's answer is kept and checked afterwards, since cold and hot runs use different loops. */
    private double[] time(Workload workload, Method method) throws Exception {
        List<List<Row>> answers = new ArrayList<>();
        try (PreparedStatement plain = peer.prepare(workload.sql(), DuckDb.Copy.PLAIN);
                PreparedStatement compressed = peer.prepare(workload.sql(), DuckDb.Copy.COMPRESSED)) {
            double[] millis = method.time(new Timing.Contestant[] {
                () -> answers.add(workload.run(engine, engine.options())),
                () -> DuckDb.run(plain),
                () -> DuckDb.run(compressed)
            });
            Answers.check(workload, new HashSet<>(answers), DuckDb.run(plain), checks);
            return millis;
        }
    }

    @Override
    public void close() throws SQLException {
        peer.close();
    }
}
