package dev.anabranch.bench.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.anabranch.Engine;
import dev.anabranch.bench.harness.Checks;
import dev.anabranch.bench.harness.Options;
import dev.anabranch.bench.harness.Timing;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.bench.peer.SideBySide;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * The command {@code compare interleaved}: what it costs a query that its JVM has compiled the engine for all the others
 * too. Each takes turns with its twin in a JVM that has run nothing else.
 */
public final class Interleaving {
    private static final int ROUNDS = 31;

    private Interleaving() {}

    /** Returns whether nothing leaked; {@code compare tpch} checks the answers. */
    public static boolean run(Options options, PrintStream out) throws Exception {
        List<Workload> workloads = workloads(options);
        try (Engine engine = options.newEngine()) {
            Timing.Contestant all = () -> workloads.forEach(workload -> workload.run(engine, engine.options()));
            Timing.warmUp(all);
            out.printf(Locale.ROOT, "%-10s %12s %12s %9s%n", "median ms", "interleaved", "alone", "slowdown");
            double[] slowdowns = new double[workloads.size()];
            for (int i = 0; i < slowdowns.length; i++) {
                Workload workload = workloads.get(i);
                double[] millis = race(workload, engine, options, all);
                slowdowns[i] = millis[0] / millis[1];
                out.printf(
                        Locale.ROOT,
                        "%-10s %12.2f %12.2f %9.2f%n",
                        workload.name(),
                        millis[0],
                        millis[1],
                        slowdowns[i]);
            }
            boolean isClean = new Checks().report(engine, out);
            out.printf(Locale.ROOT, "slowdown=%.2f%n", SideBySide.geomean(slowdowns));
            return isClean;
        }
    }

    private static List<Workload> workloads(Options options) {
        return options.select(TpchQueries.all(new TpchData(options.scale(1)), options.seed()));
    }

    private static double[] race(Workload workload, Engine engine, Options options, Timing.Contestant all)
            throws Exception {
        Process twin = startTwin(options.wordsWithOnly(workload.name()));
        try (BufferedReader times = twin.inputReader(UTF_8);
                PrintStream requests = new PrintStream(twin.getOutputStream(), true, UTF_8)) {
            readMillis(times);
            all.run();
            double[] here = new double[ROUNDS];
            double[] alone = new double[ROUNDS];
            for (int round = 0; round < ROUNDS; round++) {
                here[round] = time(workload, engine);
                requests.println();
                alone[round] = readMillis(times);
            }
            return new double[] {Timing.percentile(here, 0.5), Timing.percentile(alone, 0.5)};
        } finally {
            twin.destroy();
            twin.waitFor();
        }
    }

    private static Process startTwin(List<String> words) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Interleaving.class.getName()));
        command.addAll(words);
        return new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    private static double readMillis(BufferedReader times) throws IOException {
        String line = times.readLine();
        if (line == null) {
            throw new IOException("the other JVM has ended");
        }
        return Double.parseDouble(line);
    }

    private static double time(Workload workload, Engine engine) throws Exception {
        return Timing.mediansWithoutWarmUp(1, () -> workload.run(engine, engine.options()))[0];
    }

    /** The twin. It prints the time of one run once it is warm, and another for each line that it reads. */
    public static void main(String[] words) throws Exception {
        Options options = Options.parse(List.of(words));
        Workload workload = workloads(options).get(0);
        try (Engine engine = options.newEngine();
                BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
            Timing.warmUp(() -> workload.run(engine, engine.options()));
            do {
                System.out.println(time(workload, engine));
            } while (requests.readLine() != null);
        }
    }
}
