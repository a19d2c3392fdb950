package dev.anabranch.bench.exchange;

import dev.anabranch.Engine;
import dev.anabranch.bench.harness.Checks;
import dev.anabranch.bench.harness.Options;
import dev.anabranch.bench.harness.Timing;
import dev.anabranch.bench.skew.SkewData;
import java.io.PrintStream;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Supplier;

/** The command {@code compare exchange}. */
public final class ExchangeComparison {
    private ExchangeComparison() {}

    /** Runs the parts that {@code --only} lists, or all, and returns whether every answer was right. */
    public static boolean run(Options options, PrintStream out) throws Exception {
        double scale = options.scale(1);
        Checks checks = new Checks();
        StringJoiner figures = new StringJoiner(" ");
        try (Engine engine = options.newEngine()) {
            Map<String, Supplier<Timing.Contestant>> parts = new LinkedHashMap<>();
            parts.put("throughput", () -> () -> new Throughput(engine, out, scale, checks).printMatrix());
            parts.put("settings", () -> () -> new Throughput(engine, out, scale, checks).printSettings());
            parts.put(
                    "row-queue",
                    () -> () -> figures.add(String.format(
                            Locale.ROOT, "vs_row_queue=%.1f", new RowQueueRace(scale).run(engine, out, checks))));
            parts.put("spill", () -> () -> {
                SpillCost cost =
                        SpillCost.measure(engine, new SkewData(scale, options.seed()), options.workers(), out, checks);
                figures.add(String.format(
                        Locale.ROOT, "spill_cost=%.2f stall_p99_us=%.0f", cost.ratio(), cost.stallP99Micros()));
            });
            parts.put("slow-consumer", () -> () -> UnevenFlow.printSlowConsumer(engine, scale, out, checks));
            parts.put(
                    "trickle",
                    () -> () -> UnevenFlow.printTrickle(engine, options.workers(), Duration.ofSeconds(1), out, checks));
            for (Timing.Contestant part : options.select(parts)) {
                part.run();
            }
            boolean right = checks.report(engine, out);
            out.println("\n" + figures);
            return right;
        }
    }
}
