package dev.anabranch.bench.simulate;

import dev.anabranch.QueryOptions;
import dev.anabranch.bench.harness.Options;
import dev.anabranch.bench.random.Hazards;
import dev.anabranch.bench.simulate.Verdict.Kind;
import java.io.PrintStream;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** The {@code simulate} command. Run number {@code i} has the seed {@code --seed} plus {@code i}. */
public final class Simulation {
    private static final int DEFAULT_RUNS = 10_000;
    private static final int RUNS_PER_PROGRESS_LINE = 10_000;
    private static final int MOST_REPORTS = 10;

    private final Options options;
    private final PrintStream out;
    private final QueryOptions base;
    private final boolean onlyLarge;
    private final Map<Kind, Integer> verdicts = new EnumMap<>(Kind.class);
    private int finished;
    private int failures;
    private int spills;

    public Simulation(Options options, PrintStream out) {
        this(options, out, QueryOptions.defaults());
    }

    /** A simulation whose runs derive their options from {@code base}. */
    public Simulation(Options options, PrintStream out, QueryOptions base) {
        this.options = options;
        this.out = out;
        this.base = base;
        onlyLarge = !options.select(Map.of("large", () -> true), List.of()).isEmpty();
    }

    /** Returns whether every run was clean. */
    public boolean run() {
        int runs = options.runs(DEFAULT_RUNS);
        long firstSeed = options.seed();
        AtomicLong started = new AtomicLong();
        Runnable takeRuns = () -> {
            for (long run = started.getAndIncrement(); run < runs; run = started.getAndIncrement()) {
                tally(firstSeed + run, verdictOf(firstSeed + run));
            }
        };
        CompletableFuture.allOf(IntStream.range(0, Math.min(runs, options.workers()))
                        .mapToObj(i -> CompletableFuture.runAsync(takeRuns, task -> new Thread(task).start()))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
        out.println(count(Kind.ANSWERED) + " runs gave the right rows, " + count(Kind.STOPPED)
                + " stopped for a cancel or an injected fault, and " + count(Kind.OVER_LIMIT)
                + " for a small limit of memory or disk");
        out.println(figures());
        return failures == 0;
    }

    private Verdict verdictOf(long seed) {
        try {
            return new SimulatedRun(seed, base, onlyLarge).run();
        } catch (RuntimeException | AssertionError e) {
            return new Verdict(Kind.WRONG, false, "planning or the serial run threw " + Hazards.traceOf(e));
        }
    }

    private synchronized void tally(long seed, Verdict verdict) {
        verdicts.merge(verdict.kind(), 1, Integer::sum);
        spills += verdict.spilled() ? 1 : 0;
        if (!verdict.kind().isClean() && ++failures <= MOST_REPORTS) {
            out.println(verdict.kind() + ", replay with --runs 1 --seed " + seed
                    + (onlyLarge ? " --only large: " : ": ") + verdict.report() + "\n");
        }
        if (++finished % RUNS_PER_PROGRESS_LINE == 0) {
            System.err.println(figures());
        }
    }

    private int count(Kind kind) {
        return verdicts.getOrDefault(kind, 0);
    }

    private String figures() {
        return "runs=" + finished + " hangs=" + count(Kind.HANG) + " wrong=" + count(Kind.WRONG) + " leaks="
                + count(Kind.LEAK) + " spills=" + spills;
    }
}
