package dev.anabranch.bench.differential;

import dev.anabranch.Engine;
import dev.anabranch.Query;
import dev.anabranch.bench.harness.Checks;
import dev.anabranch.bench.harness.Dice;
import dev.anabranch.bench.harness.Options;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.bench.peer.Answers;
import dev.anabranch.bench.peer.DuckDb;
import dev.anabranch.bench.random.Hazards;
import dev.anabranch.bench.random.RandomQuery;
import dev.anabranch.bench.random.RandomSettings;
import dev.anabranch.bench.random.RandomTable;
import dev.anabranch.bench.sql.SqlDifferential;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.spill.SpillDevice;
import dev.anabranch.vector.Row;
import java.io.PrintStream;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The {@code differential} command. Run number {@code i} has the seed {@code --seed} plus {@code i}, and neighbouring
 * seeds share their tables, which are {@code --only small} or {@code large}, or by default mostly small.
 */
public final class Differential {
    private static final int DEFAULT_RUNS = 2_000;
    private static final int RUNS_PER_TABLES = 25;
    private static final int TABLES_PER_LARGE_TABLES = 8;
    private static final int RUNS_PER_SQL_RUN = 10;
    private static final int MOST_REPORTS = 10;

    /** How a run ended. An overflow proves nothing, since SQL leaves open which rows an expression sees. */
    private enum Outcome {
        ROWS,
        NO_ROWS,
        OVERFLOW,
        STOPPED,
        WRONG
    }

    private final Options options;
    private final PrintStream out;
    private final Checks checks = new Checks();
    private final Hazards hazards = new Hazards();
    private final Map<Outcome, Integer> outcomes = new EnumMap<>(Outcome.class);
    private int spilled;

    public Differential(Options options, PrintStream out) {
        this.options = options;
        this.out = out;
    }

    /** Returns whether there was no difference. */
    public boolean run() throws SQLException {
        int runs = options.runs(DEFAULT_RUNS);
        long end = options.seed() + runs;
        List<Boolean> sizes = options.select(Map.of("small", () -> false, "large", () -> true));
        try (Engine engine = Engine.builder()
                .workers(options.workers())
                .spillDevices(hazards.watch(SpillDevice.filesIn(Path.of(System.getProperty("java.io.tmpdir")))))
                .build()) {
            for (long seed = options.seed(); seed < end; ) {
                long group = Math.floorDiv(seed, RUNS_PER_TABLES);
                boolean large =
                        sizes.size() == 1 ? sizes.get(0) : Math.floorMod(group + 1, TABLES_PER_LARGE_TABLES) == 0;
                List<RandomTable> tables = RandomTable.some(new Dice(~group), large);
                try (DuckDb peer = new DuckDb(1)) {
                    for (; seed < Math.min(end, (group + 1) * RUNS_PER_TABLES); seed++) {
                        outcomes.merge(compare(seed, tables, large, engine, peer), 1, Integer::sum);
                    }
                }
                if ((seed - options.seed()) % 1000 < RUNS_PER_TABLES) {
                    System.err.println("runs=" + (seed - options.seed()) + " wrong=" + count(Outcome.WRONG));
                }
            }
            int sqlRuns = sizes.contains(false) ? Math.ceilDiv(runs, RUNS_PER_SQL_RUN) : 0;
            int wrongSql = new SqlDifferential(checks).run(options.seed(), sqlRuns, options.workers(), out);
            boolean right = checks.report(engine, out);
            out.println(count(Outcome.ROWS) + " runs compared rows, " + count(Outcome.NO_ROWS) + " had none, "
                    + count(Outcome.OVERFLOW) + " met an overflow, and " + count(Outcome.STOPPED)
                    + " stopped for an injected fault or a memory limit below the floor; " + spilled + " spilled");
            out.println("runs=" + runs + " wrong=" + (count(Outcome.WRONG) + wrongSql));
            return right;
        }
    }

    private int count(Outcome outcome) {
        return outcomes.getOrDefault(outcome, 0);
    }

    private Outcome compare(long seed, List<RandomTable> tables, boolean large, Engine engine, DuckDb peer) {
        Dice dice = new Dice(seed);
        RandomSettings settings = RandomSettings.draw(dice, large);
        StringBuilder context = new StringBuilder();
        hazards.calmDown();
        try {
            RandomQuery query = RandomQuery.draw(dice, tables, hazards);
            context.append('\n').append(query.sql());
            List<Row> ours = read(query, settings, large, dice, engine, context);
            Workload workload = new Workload(
                    "seed " + seed,
                    query.plan(),
                    query.sql(),
                    tables.stream().map(RandomTable::copy).toList(),
                    query.orderColumns(),
                    false);
            return (hazards.hasStruck()
                            ? Optional.of("an injected fault never reached the reader")
                            : Answers.difference(workload, ours, peer.answer(workload)))
                    .map(difference -> wrong(seed, large, difference + context))
                    .orElse(ours.isEmpty() ? Outcome.NO_ROWS : Outcome.ROWS);
        } catch (SQLException | RuntimeException | AssertionError e) {
            if (hazards.explains(e) || settings.explain(e)) {
                return Outcome.STOPPED;
            }
            return isOverflow(e) ? Outcome.OVERFLOW : wrong(seed, large, Hazards.traceOf(e) + context);
        }
    }

    /** Reads all rows, perhaps while the disk is about to fail, or under a budget that shrinks once the query runs. */
    private List<Row> read(
            RandomQuery drawn,
            RandomSettings settings,
            boolean large,
            Dice dice,
            Engine engine,
            StringBuilder context) {
        long roomy = engine.memoryBudget();
        long shrunk = RandomSettings.shrunkBudget(dice, large);
        boolean shrinks = dice.oneIn(large ? 2 : 3);
        AtomicInteger hookCalls = new AtomicInteger();
        if (dice.oneIn(12)) {
            hazards.failDiskCall(dice);
        }
        Query query = drawn.start(engine, settings.options().withSliceHook(slice -> {
            // The first call only asks the sources, before the query has been granted the budget.
            if (shrinks && hookCalls.incrementAndGet() == 2) {
                engine.setMemoryBudget(shrunk);
            }
            slice.run();
        }));
        try (query) {
            return query.toList();
        } finally {
            context.append("\nunder a budget of ")
                    .append(engine.memoryBudget())
                    .append(", ")
                    .append(query.profile());
            engine.setMemoryBudget(roomy);
            spilled += query.profile().spilledPages() > 0 ? 1 : 0;
        }
    }

    private Outcome wrong(long seed, boolean large, String report) {
        if (count(Outcome.WRONG) < MOST_REPORTS) {
            checks.wrongAnswer("--runs 1 --seed " + seed + " --only " + (large ? "large" : "small"), report);
        }
        return Outcome.WRONG;
    }

    private static boolean isOverflow(Throwable failure) {
        String message = String.valueOf(failure.getMessage());
        return failure instanceof SQLException
                ? message.contains("Out of Range Error") || message.contains("Conversion Error")
                : Hazards.isOf(ErrorCategory.OVERFLOW, failure);
    }
}
