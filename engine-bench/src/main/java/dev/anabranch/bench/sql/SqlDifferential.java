package dev.anabranch.bench.sql;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.anabranch.Engine;
import dev.anabranch.QueryOptions;
import dev.anabranch.bench.harness.Checks;
import dev.anabranch.bench.harness.Dice;
import dev.anabranch.bench.peer.DuckDb;
import dev.anabranch.source.TableSource;
import dev.anabranch.table.MemoryTable;
import java.io.PrintStream;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Runs generated SQL through the driver and on DuckDB. Run number {@code i} has the first seed plus {@code i}, and
 * neighbouring seeds share their tables. A query that falls back is not compared, since Calcite's engine would answer it.
 */
public final class SqlDifferential {
    private static final int RUNS_PER_TABLES = 25;
    private static final int RUNS_PER_PROGRESS_LINE = 200;
    private static final int PEER_SECONDS = 5;
    private static final int MOST_REPORTS = 10;

    private final Checks checks;
    private int compared;
    private int withRows;
    private int fallbacks;
    private int refused;
    private int wrong;

    public SqlDifferential(Checks checks) {
        this.checks = checks;
    }

    /** Returns how many answers were wrong, each of which is also told to the checks. */
    public int run(long firstSeed, int runs, int workers, PrintStream out) throws SQLException {
        long end = firstSeed + runs;
        for (long seed = firstSeed; seed < end; ) {
            long group = Math.floorDiv(seed, RUNS_PER_TABLES);
            Dice dice = new Dice(~group);
            List<MemoryTable> tables = RandomSql.tables(dice);
            List<TableSource> stated = tables.stream()
                    .<TableSource>map(table -> dice.oneIn(4) ? table : new Misstated(table, dice.seed()))
                    .toList();
            QueryOptions options = QueryOptions.defaults()
                    .withForcedLanes(dice.between(1, 3))
                    .withBatchRows(dice.pick(List.of(3, 4096)));
            try (Engine engine = Engine.builder()
                            .workers(workers)
                            .defaultOptions(options)
                            .build();
                    SqlDatabase database = SqlDatabase.on(engine, stated);
                    DuckDb peer = new DuckDb(1)) {
                for (MemoryTable table : tables) {
                    peer.load(table);
                }
                for (; seed < Math.min(end, (group + 1) * RUNS_PER_TABLES); seed++) {
                    compare(seed, database, peer);
                }
                checks.expect("the memory in use after SQL", 0L, engine.memoryInUse());
            }
            if ((seed - firstSeed) % RUNS_PER_PROGRESS_LINE < RUNS_PER_TABLES) {
                System.err.println("SQL runs=" + (seed - firstSeed) + " wrong=" + wrong);
            }
        }
        out.println(compared + " SQL queries were compared, " + withRows + " of them with rows; " + fallbacks
                + " fell back, and DuckDB refused or was too slow for " + refused);
        return wrong;
    }

    private void compare(long seed, SqlDatabase database, DuckDb peer) {
        String sql = new RandomSql(new Dice(seed)).query();
        Multiset<String> expected;
        try (PreparedStatement statement = peer.prepare(sql, DuckDb.Copy.PLAIN)) {
            statement.setQueryTimeout(PEER_SECONDS);
            expected = texts(DuckDb.run(statement));
        } catch (SQLException e) {
            refused++;
            return;
        }
        try {
            if (database.fallsBack(sql)) {
                fallbacks++;
                return;
            }
            Multiset<String> actual = texts(database.run(sql));
            compared++;
            withRows += actual.isEmpty() ? 0 : 1;
            if (!actual.equals(expected)) {
                report(seed, sql, actual + " instead of " + expected);
            }
        } catch (SQLException | RuntimeException | AssertionError e) {
            report(seed, sql, e.toString());
        }
    }

    private void report(long seed, String sql, String how) {
        if (++wrong <= MOST_REPORTS) {
            checks.wrongAnswer("the SQL of --runs 1 --seed " + seed, how + "\n" + sql);
        }
    }

    /** Integers of all widths have the same text. */
    private static Multiset<String> texts(List<List<@Nullable Object>> rows) {
        return rows.stream().map(Object::toString).collect(Collectors.toCollection(HashMultiset::create));
    }
}
