package dev.anabranch.bench.tpch;

import dev.anabranch.Engine;
import dev.anabranch.Query;
import dev.anabranch.QueryOptions;
import dev.anabranch.bench.harness.Checks;
import dev.anabranch.bench.harness.Options;
import dev.anabranch.bench.harness.Timing;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.bench.peer.SideBySide;
import dev.anabranch.profile.QueryProfile;
import java.io.PrintStream;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The command {@code compare scaling}: how TPC-H's time and memory change with workers, lanes and rows.
 * Times are compared as geometric means over the queries.
 */
public final class Scaling {
    private static final long SMALL_BUDGET = 128 << 20;
    private static final int MANY_LANES = 64;
    private static final int ROUNDS = 9;

    private final Options options;
    private final PrintStream out;
    private final Checks checks = new Checks();

    /** One way to run a query. */
    private record Run(Engine engine, QueryOptions options, Workload workload) implements Timing.Contestant {
        @Override
        public void run() {
            workload.run(engine, options);
        }

        QueryProfile profile() {
            try (Query query = engine.start(workload.plan(), options)) {
                query.toList();
                return query.profile();
            }
        }
    }

    public Scaling(Options options, PrintStream out) {
        this.options = options;
        this.out = out;
    }

    private List<Workload> queries(double share) {
        return options.select(TpchQueries.all(new TpchData(options.scale(1) * share), options.seed()));
    }

    /** Returns whether nothing leaked; {@code compare tpch} checks the answers. */
    public boolean run() throws Exception {
        List<Workload> whole = queries(1);
        List<Workload> tenth = queries(0.1);
        QueryOptions usual = QueryOptions.defaults();
        try (Engine two = Engine.builder().workers(2).build();
                Engine one = Engine.builder().workers(1).build();
                Engine small =
                        Engine.builder().workers(2).memoryBudget(SMALL_BUDGET).build()) {
            double[][] ratios = new double[4][whole.size()];
            int spilling = 0;
            out.printf(
                    Locale.ROOT,
                    "%-6s %9s %9s %9s %12s %12s %9s %14s%n",
                    "",
                    "ms",
                    "2 workers",
                    "64 lanes",
                    "10x rows, ms",
                    "10x rows, B",
                    "peak MiB",
                    "pages spilled");
            for (int i = 0; i < whole.size(); i++) {
                Run base = new Run(two, usual, whole.get(i));
                Run fewerRows = new Run(two, usual, tenth.get(i));
                Run[] runs = {
                    base,
                    new Run(one, usual, whole.get(i)),
                    new Run(two, usual.withMaxLanes(MANY_LANES), whole.get(i)),
                    fewerRows
                };
                Timing.warmUp(() -> Stream.of(runs).forEach(Run::run));
                double[] millis = Timing.mediansWithoutWarmUp(ROUNDS, runs);
                long peak = base.profile().peakMemoryBytes();
                long spilled = new Run(small, usual, whole.get(i)).profile().spilledPages();
                ratios[0][i] = millis[1] / millis[0];
                ratios[1][i] = millis[2] / millis[0];
                ratios[2][i] = millis[0] / millis[3];
                ratios[3][i] = (double) peak / (double) fewerRows.profile().peakMemoryBytes();
                spilling += spilled > 0 ? 1 : 0;
                out.printf(
                        Locale.ROOT,
                        "%-6s %9.2f %9.2f %9.2f %12.2f %12.2f %9.1f %14d%n",
                        whole.get(i).name(),
                        millis[0],
                        ratios[0][i],
                        ratios[1][i],
                        ratios[2][i],
                        ratios[3][i],
                        (double) peak / (1 << 20),
                        spilled);
            }
            boolean isClean = checks.report(two, out) && checks.report(one, out) && checks.report(small, out);
            out.printf(
                    Locale.ROOT,
                    "two_workers=%.2f many_lanes=%.2f time_growth=%.1f memory_growth=%.1f spilling_in_128m=%d%n",
                    SideBySide.geomean(ratios[0]),
                    SideBySide.geomean(ratios[1]),
                    SideBySide.geomean(ratios[2]),
                    SideBySide.geomean(ratios[3]),
                    spilling);
            return isClean;
        }
    }
}
