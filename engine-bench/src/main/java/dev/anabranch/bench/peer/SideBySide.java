package dev.anabranch.bench.peer;

import dev.anabranch.Engine;
import dev.anabranch.bench.harness.Checks;
import dev.anabranch.bench.harness.Options;
import dev.anabranch.bench.harness.Timing;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.vector.Row;
import java.io.PrintStream;
import java.sql.PreparedStatement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Times workloads on both engines, turn by turn. DuckDB gets the faster of its two copies of the tables. */
public final class SideBySide {
    private static final int ROUNDS = 51;

    private final Options options;
    private final PrintStream out;

    public SideBySide(Options options, PrintStream out) {
        this.options = options;
        this.out = out;
    }

    /** Returns whether every answer was right. */
    public boolean run(List<Workload> workloads) throws Exception {
        boolean right;
        Checks checks = new Checks();
        double[] speedUps = new double[workloads.size()];
        try (Engine engine = options.newEngine();
                DuckDb peer = new DuckDb(options.workers())) {
            List<List<List<@Nullable Object>>> answers = new ArrayList<>();
            for (Workload workload : workloads) {
                answers.add(peer.answer(workload));
            }
            out.printf(
                    Locale.ROOT,
                    "%-16s %12s %12s %12s %9s%n",
                    "median ms",
                    "Anabranch",
                    "DuckDB",
                    "compressed",
                    "speed-up");
            for (int i = 0; i < workloads.size(); i++) {
                Workload workload = workloads.get(i);
                // Every run's answer is kept and checked afterwards, since cold and hot runs use different loops.
                Set<List<Row>> ours = new HashSet<>();
                double[] millis = time(workload, engine, peer, ours);
                speedUps[i] = Math.min(millis[1], millis[2]) / millis[0];
                out.printf(
                        Locale.ROOT,
                        "%-16s %12.2f %12.2f %12.2f %9.2f%n",
                        workload.name(),
                        millis[0],
                        millis[1],
                        millis[2],
                        speedUps[i]);
                Answers.check(workload, ours, answers.get(i), checks);
            }
            right = checks.report(engine, out);
        }
        double geomean =
                Math.exp(Arrays.stream(speedUps).map(Math::log).average().orElseThrow());
        out.printf(
                Locale.ROOT,
                "geomean=%.2f worst=%.2f%n",
                geomean,
                Arrays.stream(speedUps).min().orElseThrow());
        return right;
    }

    private static double[] time(Workload workload, Engine engine, DuckDb peer, Set<List<Row>> distinctAnswers)
            throws Exception {
        List<List<Row>> answers = new ArrayList<>();
        try (PreparedStatement plain = peer.prepare(workload.sql(), DuckDb.Copy.PLAIN);
                PreparedStatement compressed = peer.prepare(workload.sql(), DuckDb.Copy.COMPRESSED)) {
            double[] millis = Timing.medians(
                    ROUNDS,
                    () -> answers.add(workload.run(engine, engine.options())),
                    () -> DuckDb.run(plain),
                    () -> DuckDb.run(compressed));
            distinctAnswers.addAll(answers);
            return millis;
        }
    }
}
