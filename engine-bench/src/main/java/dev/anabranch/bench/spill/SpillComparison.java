package dev.anabranch.bench.spill;

import dev.anabranch.Engine;
import dev.anabranch.Query;
import dev.anabranch.bench.harness.Checks;
import dev.anabranch.bench.harness.Options;
import dev.anabranch.bench.harness.Timing;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.bench.peer.Answers;
import dev.anabranch.bench.peer.DuckDb;
import dev.anabranch.bench.peer.SideBySide;
import dev.anabranch.bench.skew.SkewData;
import dev.anabranch.profile.NodeProfile;
import dev.anabranch.vector.Row;
import java.io.PrintStream;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * Times work that does not fit the budget on both engines, and how our time grows from a tenth of the rows. The budget
 * follows the scale, so that a small scale spills as much of its rows as the full one.
 */
public final class SpillComparison {
    private static final double FULL_SCALE = 3;
    private static final long FULL_BUDGET = 256 << 20;
    private static final int ROUNDS = 3;
    private static final int GROWTH = 10;

    /** Our times on a tenth of the rows, with the whole budget and with a tenth of it. */
    private record Tenth(double millis, double spillingMillis) {}

    private final Options options;
    private final PrintStream out;
    private final double scale;
    private final long budget;
    private final Checks checks = new Checks();

    public SpillComparison(Options options, PrintStream out) {
        this.options = options;
        this.out = out;
        scale = options.scale(FULL_SCALE);
        budget = (long) (FULL_BUDGET * scale / FULL_SCALE);
    }

    /** Returns whether every answer was right. */
    public boolean run() throws Exception {
        try (Engine engine = options.newEngine()) {
            List<Tenth> tenths = new ArrayList<>();
            for (Workload workload : workloads(scale / GROWTH)) {
                tenths.add(
                        new Tenth(timeAlone(engine, workload, budget), timeAlone(engine, workload, budget / GROWTH)));
            }
            engine.setMemoryBudget(budget);
            double[] speedUps = race(engine, workloads(scale), tenths);
            boolean isRight = checks.report(engine, out);
            out.printf(
                    Locale.ROOT,
                    "geomean=%.2f worst=%.2f%n",
                    speedUps.length == 0 ? Double.NaN : SideBySide.geomean(speedUps),
                    Arrays.stream(speedUps).min().orElse(Double.NaN));
            return isRight;
        }
    }

    private List<Workload> workloads(double size) {
        return options.select(SpillQueries.all(new SkewData(size, options.seed())));
    }

    private static double timeAlone(Engine engine, Workload workload, long bytes) throws Exception {
        System.err.println("timing a tenth of " + workload.name());
        engine.setMemoryBudget(bytes);
        return Timing.medians(ROUNDS, () -> workload.run(engine, engine.options()))[0];
    }

    /** The speed-ups on the workloads that the peer can finish. */
    private double[] race(Engine engine, List<Workload> workloads, List<Tenth> tenths) throws Exception {
        DoubleStream.Builder speedUps = DoubleStream.builder();
        try (FilePeer peer = new FilePeer(workloads, options.workers(), budget)) {
            out.printf(
                    Locale.ROOT,
                    "A budget of %d MiB. Growth is our time over that for a tenth of the rows, within the same budget%n"
                            + "and within a tenth of it.%n%n%-16s %10s %10s %9s %12s %13s%n",
                    budget >> 20,
                    "median ms",
                    "Anabranch",
                    "DuckDB",
                    "speed-up",
                    "spilled MiB",
                    "growth");
            for (int i = 0; i < workloads.size(); i++) {
                race(engine, peer, workloads.get(i), tenths.get(i)).ifPresent(speedUps);
            }
        }
        out.println();
        return speedUps.build().toArray();
    }

    private OptionalDouble race(Engine engine, FilePeer peer, Workload workload, Tenth tenth) throws Exception {
        Set<List<Row>> answers = new HashSet<>();
        long spilledBytes;
        try (Query first = engine.start(workload.plan())) {
            answers.add(first.toList());
            spilledBytes = first.profile().nodes().stream()
                    .mapToLong(NodeProfile::spilledBytes)
                    .sum();
        }
        Timing.Contestant ours = () -> answers.add(workload.run(engine, engine.options()));
        double[] millis;
        List<List<@Nullable Object>> expected;
        try (PreparedStatement statement = peer.prepare(workload)) {
            expected = DuckDb.run(statement);
            millis = Timing.mediansWithoutWarmUp(ROUNDS, ours, () -> DuckDb.run(statement));
        } catch (SQLException e) {
            out.println("DuckDB cannot finish " + workload.name() + ", so it is left out: "
                    + String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
            expected = peer.answerWithoutLimit(workload);
            millis = new double[] {Timing.mediansWithoutWarmUp(ROUNDS, ours)[0], Double.NaN};
        }
        Answers.check(workload, answers, expected, checks);
        double speedUp = millis[1] / millis[0];
        out.printf(
                Locale.ROOT,
                "%-16s %10.0f %10.0f %9.2f %12d %6.1f %6.1f%n",
                workload.name(),
                millis[0],
                millis[1],
                speedUp,
                spilledBytes >> 20,
                millis[0] / tenth.millis,
                millis[0] / tenth.spillingMillis);
        return Double.isNaN(speedUp) ? OptionalDouble.empty() : OptionalDouble.of(speedUp);
    }
}
