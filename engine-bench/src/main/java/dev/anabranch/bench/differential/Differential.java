package dev.anabranch.bench.differential;

import dev.anabranch.Engine;
import dev.anabranch.QueryOptions;
import dev.anabranch.bench.harness.Checks;
import dev.anabranch.bench.harness.Dice;
import dev.anabranch.bench.harness.Options;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.bench.peer.Answers;
import dev.anabranch.bench.peer.DuckDb;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.vector.Row;
import java.io.PrintStream;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The {@code differential} command. Run number {@code i} has the seed {@code --seed} plus {@code i}, and neighbouring
 * seeds share their tables. A run in which either side meets an overflow proves nothing, since SQL leaves open which
 * rows an expression sees; such runs are counted apart.
 */
public final class Differential {
    private static final int DEFAULT_RUNS = 2_000;
    private static final int RUNS_PER_TABLES = 50;
    private static final int TABLES = 4;
    private static final int MOST_REPORTS = 10;

    private final Options options;
    private final PrintStream out;
    private final Checks checks = new Checks();
    private int wrong;
    private int overflowed;
    private int withRows;

    public Differential(Options options, PrintStream out) {
        this.options = options;
        this.out = out;
    }

    /** Returns whether there was no difference. */
    public boolean run() throws SQLException {
        int runs = options.runs(DEFAULT_RUNS);
        long end = options.seed() + runs;
        try (Engine engine = Engine.builder().workers(options.workers()).build()) {
            for (long seed = options.seed(); seed < end; ) {
                long group = Math.floorDiv(seed, RUNS_PER_TABLES);
                Dice dice = new Dice(~group);
                List<RandomTable> tables = IntStream.range(0, TABLES)
                        .mapToObj(i -> new RandomTable("t" + i, dice))
                        .toList();
                try (DuckDb peer = new DuckDb(1)) {
                    for (; seed < Math.min(end, (group + 1) * RUNS_PER_TABLES); seed++) {
                        compare(seed, tables, engine, peer);
                    }
                }
                if ((seed - options.seed()) % 1000 < RUNS_PER_TABLES) {
                    System.err.println("runs=" + (seed - options.seed()) + " wrong=" + wrong);
                }
            }
            boolean right = checks.report(engine, out);
            out.println(withRows + " runs compared rows, " + (runs - withRows - overflowed) + " had none, and "
                    + overflowed + " met an overflow");
            out.println("runs=" + runs + " wrong=" + wrong);
            return right;
        }
    }

    private void compare(long seed, List<RandomTable> tables, Engine engine, DuckDb peer) {
        Dice dice = new Dice(seed);
        String sql = "";
        Optional<String> difference;
        try {
            Workload workload = new RandomPlans(dice, tables).workload("seed " + seed);
            sql = workload.sql();
            List<Row> ours = workload.run(engine, randomOptions(dice));
            difference = Answers.difference(workload, ours, peer.answer(workload));
            withRows += ours.isEmpty() ? 0 : 1;
        } catch (SQLException | RuntimeException e) {
            overflowed += isOverflow(e) ? 1 : 0;
            difference = isOverflow(e) ? Optional.empty() : Optional.of(e.toString());
        }
        if (difference.isPresent() && ++wrong <= MOST_REPORTS) {
            checks.wrongAnswer("--runs 1 --seed " + seed, difference.get() + "\n" + sql);
        }
    }

    private static boolean isOverflow(Exception failure) {
        if (failure instanceof QueryException ours) {
            return ours.category() == ErrorCategory.OVERFLOW;
        }
        String message = String.valueOf(failure.getMessage());
        return failure instanceof SQLException
                && (message.contains("Out of Range Error") || message.contains("Conversion Error"));
    }

    private static QueryOptions randomOptions(Dice dice) {
        return QueryOptions.defaults()
                .withForcedLanes(dice.pick(List.of(1, 2, 3, 7)))
                .withBatchRows(dice.pick(List.of(1, 3, 16, 4096)))
                .withPageBytes(dice.pick(List.of(64, 65_536)))
                .withChannelDepth(dice.pick(List.of(1, 4)))
                .withFusionAfter(dice.oneIn(4) ? 0 : Long.MAX_VALUE);
    }
}
