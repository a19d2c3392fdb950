package dev.anabranch.bench;

import dev.anabranch.bench.differential.Differential;
import dev.anabranch.bench.exchange.ExchangeComparison;
import dev.anabranch.bench.features.FeatureComparison;
import dev.anabranch.bench.harness.Options;
import dev.anabranch.bench.heap.HeapCheck;
import dev.anabranch.bench.mixed.MixedComparison;
import dev.anabranch.bench.simulate.Simulation;
import dev.anabranch.bench.soak.Soak;
import dev.anabranch.bench.spill.SpillComparison;
import dev.anabranch.bench.sql.LogicTests;
import dev.anabranch.bench.sql.SqlComparison;
import dev.anabranch.bench.tpch.Interleaving;
import dev.anabranch.bench.tpch.Scaling;
import dev.anabranch.bench.tpch.TpchData;
import java.io.PrintStream;
import java.util.List;

/** Runs one command. Its last line of output is {@code key=value} pairs, and a wrong answer makes it exit with 1. */
public final class Main {
    private static final String USAGE = """
            usage: engine-bench/run COMMAND [OPTIONS]

              demo [--html FILE]      a short tour with results and profiles
              compare tpch            the 22 TPC-H queries as plans, beside DuckDB
              compare plain           the same over a host's plain, shuffled, nullable arrays
              compare sql             the same from their text through JDBC, beside the plans, DuckDB and Calcite
              compare scaling         how their time and memory change with workers, lanes and rows
              compare interleaved     each of them in a JVM that runs all, beside a JVM of its own
              compare skew            workloads with skewed keys, beside DuckDB
              compare spill           work larger than the memory budget, beside DuckDB
              compare exchange        exchanges alone
              compare features        each operator, type, function and interface, beside DuckDB
              compare mixed           short queries beside long ones, and the time to cancel
              simulate --runs N       random plans under seeded schedules and faults
              differential --runs N   random plans and data against DuckDB
              sqllogic                SQLite's logic tests select1 to select5 through JDBC
              soak --seconds N        concurrent random queries, with faults and changing budgets
              heap                    queries over 2.5 GB in a heap of 256 MiB, with the live heap measured
              jmh [JMH OPTIONS]       the same workloads under JMH

            options: --only a,b  --scale N  --seed N  --workers N  --lanes N
            """;

    private Main() {}

    public static void main(String[] arguments) throws Exception {
        List<String> words = List.of(arguments);
        if (!words.isEmpty() && words.get(0).equals("jmh")) {
            org.openjdk.jmh.Main.main(words.subList(1, words.size()).toArray(String[]::new));
            return;
        }
        try {
            System.exit(run(Options.parse(words), System.out) ? 0 : 1);
        } catch (Options.UsageException e) {
            System.err.println(e.getMessage() + "\n\n" + USAGE);
            System.exit(2);
        }
    }

    /** Returns whether every answer was right. */
    static boolean run(Options options, PrintStream out) throws Exception {
        return switch (options.command()) {
            case "demo" -> new Demo(options, out).run();
            case "simulate" -> new Simulation(options, out).run();
            case "compare exchange" -> ExchangeComparison.run(options, out);
            case "compare mixed" -> MixedComparison.run(options, out);
            case "compare features" -> FeatureComparison.run(options, out);
            case "compare tpch" -> Comparisons.tpch(new TpchData(options.scale(1)), options, out);
            case "compare sql" -> SqlComparison.run(options, out);
            case "compare plain" -> Comparisons.tpch(TpchData.plain(options.scale(1), options.seed()), options, out);
            case "compare scaling" -> new Scaling(options, out).run();
            case "compare interleaved" -> Interleaving.run(options, out);
            case "compare spill" -> new SpillComparison(options, out).run();
            case "compare skew" -> Comparisons.skew(options, out);
            case "differential" -> new Differential(options, out).run();
            case "sqllogic" -> LogicTests.run(options, out);
            case "heap" -> new HeapCheck(options, out).run();
            case "soak" -> new Soak(options, out).run();
            default -> throw new Options.UsageException("there is no command \"" + options.command() + "\"");
        };
    }
}
