package dev.anabranch.bench.skew;

import dev.anabranch.Engine;
import dev.anabranch.Query;
import dev.anabranch.bench.harness.Timing;
import dev.anabranch.bench.harness.Workload;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;

/**
 * How a plan would scale on more cores: with 16 lanes that take equal turns, the time of each pipeline's busiest lane,
 * added up, over a sixteenth of all busy time. 1 is perfect and 16 is serial.
 */
public final class Imbalance {
    private static final int LANES = 16;
    private static final int RUNS = 3;
    private static final Duration TURN = Duration.ofNanos(100_000);
    private static final double LEAST_MILLIS_COUNTED = 20;

    private Imbalance() {}

    /** The worst median figure among the workloads that use enough CPU to tell; 1 if none does. */
    public static double worst(List<Workload> workloads, PrintStream out) {
        double worst = 1;
        out.printf(Locale.ROOT, "%-16s %12s %12s%n", "in 16 lanes", "CPU ms", "imbalance");
        try (Engine engine = Engine.builder().workers(1).slice(TURN).build()) {
            for (Workload workload : workloads) {
                double[] millis = new double[RUNS];
                double[] figures = new double[RUNS];
                for (int run = 0; run < RUNS; run++) {
                    List<LongSummaryStatistics> pipelines = busyNanos(engine, workload);
                    double all = (double) pipelines.stream()
                            .mapToLong(LongSummaryStatistics::getSum)
                            .sum();
                    millis[run] = all / 1e6;
                    figures[run] = (double) pipelines.stream()
                                    .mapToLong(LongSummaryStatistics::getMax)
                                    .sum()
                            / (all / LANES);
                }
                double cpu = Timing.percentile(millis, 0.5);
                double figure = Timing.percentile(figures, 0.5);
                out.printf(Locale.ROOT, "%-16s %12.1f %12.2f%n", workload.name(), cpu, figure);
                worst = cpu > LEAST_MILLIS_COUNTED ? Math.max(worst, figure) : worst;
            }
        }
        out.println();
        return worst;
    }

    private static List<LongSummaryStatistics> busyNanos(Engine engine, Workload workload) {
        try (Query query = engine.start(workload.plan(), engine.options().withMaxLanes(LANES))) {
            query.toList();
            return query.profile().pipelines().stream()
                    .map(pipeline -> pipeline.busyPerLane().stream()
                            .mapToLong(Duration::toNanos)
                            .summaryStatistics())
                    .toList();
        }
    }
}
