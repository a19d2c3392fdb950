package dev.anabranch.bench.features;

import dev.anabranch.Engine;
import dev.anabranch.bench.harness.Checks;
import dev.anabranch.bench.harness.Options;
import dev.anabranch.bench.harness.Timing;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.bench.peer.DuckDb;
import dev.anabranch.bench.peer.SideBySide;
import dev.anabranch.source.TableSource;
import java.io.PrintStream;
import java.sql.PreparedStatement;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The command {@code compare features}. */
public final class FeatureComparison {
    private static final int FEW_ROWS = 100;
    private static final int MANY_ROWS = 10_000_000;

    /** There are some 250 timings, so each gets less time than a suite's. */
    private static final Duration WARMING_SPELL = Duration.ofMillis(300);

    private static final double MILLIS_TIMED = 1_000;
    private static final int FEWEST_ROUNDS = 3;
    private static final int MOST_ROUNDS = 301;

    private final Engine engine;
    private final PrintStream out;
    private final Checks checks = new Checks();
    private final Map<String, Double> speedUps = new LinkedHashMap<>();

    private FeatureComparison(Engine engine, PrintStream out) {
        this.engine = engine;
        this.out = out;
    }

    /** Returns whether every answer was right. */
    public static boolean run(Options options, PrintStream out) throws Exception {
        try (Engine engine = options.newEngine()) {
            FeatureComparison comparison = new FeatureComparison(engine, out);
            for (int rows : List.of((int) Math.max(FEW_ROWS, MANY_ROWS * options.scale(1)), FEW_ROWS)) {
                try (DuckDb peer = new DuckDb(options.workers())) {
                    comparison.timeAll(options.select(Feature.all(new FeatureData(rows, options.seed()))), rows, peer);
                }
            }
            return comparison.finish();
        }
    }

    private void timeAll(List<Feature> features, int rows, DuckDb peer) throws Exception {
        out.printf(Locale.ROOT, "%-22s %12s %12s %9s%n", rows + " rows, ms", "Anabranch", "DuckDB", "speed-up");
        for (Feature feature : features) {
            Workload workload = feature.workload();
            for (TableSource table : workload.tables()) {
                peer.load(table);
            }
            double[] millis = time(feature, peer);
            out.printf(Locale.ROOT, "%-22s %12.3f", workload.name(), millis[0]);
            if (feature.hasPeer()) {
                speedUps.put(workload.name() + " on " + rows + " rows", millis[1] / millis[0]);
                out.printf(Locale.ROOT, " %12.3f %9.2f", millis[1], millis[1] / millis[0]);
            }
            out.println();
        }
        out.println();
    }

    /** Our median, and the peer's on whichever copy of its tables is faster. */
    private double[] time(Feature feature, DuckDb peer) throws Exception {
        Workload workload = feature.workload();
        Set<Feature.Outcome> answers = new HashSet<>();
        try (PreparedStatement plain = peer.prepare(workload.sql(), DuckDb.Copy.PLAIN);
                PreparedStatement compressed = peer.prepare(workload.sql(), DuckDb.Copy.COMPRESSED)) {
            Timing.Contestant[] contestants = {
                () -> answers.add(feature.run(engine)), () -> feature.run(plain), () -> feature.run(compressed)
            };
            Timing.warmUp(contestants[0], WARMING_SPELL);
            double round =
                    Arrays.stream(Timing.mediansWithoutWarmUp(1, contestants)).sum();
            double[] millis = Timing.mediansWithoutWarmUp(
                    (int) Math.clamp(MILLIS_TIMED / round, FEWEST_ROUNDS, MOST_ROUNDS), contestants);
            feature.check(answers, plain, checks);
            return new double[] {millis[0], Math.min(millis[1], millis[2])};
        }
    }

    private boolean finish() {
        speedUps.entrySet().stream()
                .filter(each -> each.getValue() < 1)
                .sorted(Map.Entry.comparingByValue())
                .forEach(each ->
                        out.printf(Locale.ROOT, "slower than DuckDB: %s, %.2f%n", each.getKey(), each.getValue()));
        boolean right = checks.report(engine, out);
        double[] all =
                speedUps.values().stream().mapToDouble(Double::doubleValue).toArray();
        out.printf(
                Locale.ROOT,
                "geomean=%.2f worst=%.2f%n",
                all.length == 0 ? Double.NaN : SideBySide.geomean(all),
                Arrays.stream(all).min().orElse(Double.NaN));
        return right;
    }
}
