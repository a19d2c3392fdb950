package dev.anabranch.bench;

import dev.anabranch.Engine;
import dev.anabranch.bench.harness.Checks;
import dev.anabranch.bench.harness.Options;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.bench.peer.SideBySide;
import dev.anabranch.bench.skew.Imbalance;
import dev.anabranch.bench.skew.SkewData;
import dev.anabranch.bench.skew.SkewQueries;
import dev.anabranch.bench.tpch.TpchData;
import dev.anabranch.bench.tpch.TpchQueries;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** The commands {@code compare tpch} and {@code compare skew}. Each returns whether every answer was right. */
final class Comparisons {
    /** The size of the skew suite that warms the JVM before the first runs of TPC-H. */
    private static final double WARMING_SCALE = 0.1;

    private static final int WARMING_ROUNDS = 3;

    private Comparisons() {}

    static boolean tpch(TpchData data, Options options, PrintStream out) throws Exception {
        List<Workload> workloads = options.select(TpchQueries.all(data, options.seed()));
        Checks checks = new Checks();
        try (Engine engine = options.newEngine();
                SideBySide race = new SideBySide(engine, options, out, checks)) {
            Collection<Supplier<Workload>> skew =
                    SkewQueries.all(new SkewData(WARMING_SCALE, options.seed())).values();
            for (int round = 0; round < WARMING_ROUNDS; round++) {
                skew.forEach(workload -> workload.get().run(engine, engine.options()));
            }
            double firstRun = SideBySide.geomean(race.timeOnce(workloads));
            return finish(race.timeWarm(workloads), "first_run", firstRun, checks.report(engine, out), out);
        }
    }

    static boolean skew(Options options, PrintStream out) throws Exception {
        List<Workload> workloads = options.select(SkewQueries.all(new SkewData(options.scale(1), options.seed())));
        Checks checks = new Checks();
        try (Engine engine = options.newEngine();
                SideBySide race = new SideBySide(engine, options, out, checks)) {
            double[] speedUps = race.timeWarm(workloads);
            return finish(speedUps, "imbalance", Imbalance.worst(workloads, out), checks.report(engine, out), out);
        }
    }

    private static boolean finish(double[] speedUps, String key, double value, boolean right, PrintStream out) {
        out.printf(
                Locale.ROOT,
                "geomean=%.2f worst=%.2f %s=%.2f%n",
                SideBySide.geomean(speedUps),
                Arrays.stream(speedUps).min().orElseThrow(),
                key,
                value);
        return right;
    }
}
