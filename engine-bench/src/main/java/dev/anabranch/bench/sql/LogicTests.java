package dev.anabranch.bench.sql;

import dev.anabranch.Engine;
import dev.anabranch.QueryOptions;
import dev.anabranch.bench.harness.Checks;
import dev.anabranch.bench.harness.Options;
import dev.anabranch.bench.peer.DuckDb;
import dev.anabranch.table.MemoryTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The command {@code sqllogic}. The run script puts the artifact with the test files on the class path. DuckDB runs the
 * statements, and its tables are copied. They are tiny, so they are cut into many splits and lanes are forced.
 */
public final class LogicTests {
    private static final List<String> FILES = List.of("select1", "select2", "select3", "select4", "select5");
    private static final int SPLIT_ROWS = 8;
    private static final int LANES = 3;
    private static final int MOST_REPORTS = 10;

    private final Checks checks = new Checks();
    private int passed;
    private int failed;
    private int fallbacks;

    private LogicTests() {}

    /** Returns whether every query passed. */
    public static boolean run(Options options, PrintStream out) throws SQLException {
        Map<String, Supplier<LogicScript>> files = new LinkedHashMap<>();
        FILES.forEach(name -> files.put(name, () -> LogicScript.parse(resource("/test/" + name + ".test"))));
        return run(options.select(files), options.workers(), out);
    }

    static boolean run(List<LogicScript> scripts, int workers, PrintStream out) throws SQLException {
        LogicTests tests = new LogicTests();
        QueryOptions parallel = QueryOptions.defaults().withForcedLanes(LANES);
        try (Engine engine =
                Engine.builder().workers(workers).defaultOptions(parallel).build()) {
            for (LogicScript script : scripts) {
                try (SqlDatabase database = SqlDatabase.on(engine, tables(script.statements()))) {
                    script.checks().forEach(check -> tests.run(check, database));
                }
                System.err.println(tests.counts());
            }
            boolean right = tests.checks.report(engine, out);
            out.println(tests.counts());
            return right;
        }
    }

    private String counts() {
        return "passed=" + passed + " failed=" + failed + " fallbacks=" + fallbacks;
    }

    private void run(LogicScript.Check check, SqlDatabase database) {
        List<String> actual;
        try {
            fallbacks += database.fallsBack(check.sql()) ? 1 : 0;
            actual = check.render(database.run(check.sql()));
        } catch (SQLException | RuntimeException e) {
            actual = List.of(e.toString());
        }
        if (actual.equals(check.expected())) {
            passed++;
        } else if (++failed <= MOST_REPORTS) {
            checks.expect(check.sql(), check.expected(), actual);
        }
    }

    private static List<MemoryTable> tables(List<String> statements) throws SQLException {
        List<MemoryTable> tables = new ArrayList<>();
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckDb.createStatement();
                PreparedStatement names = duckDb.prepareStatement("SELECT table_name FROM duckdb_tables()")) {
            for (String sql : statements) {
                statement.execute(sql);
            }
            for (List<@Nullable Object> name : DuckDb.run(names)) {
                tables.add(copy(duckDb, String.valueOf(name.get(0))));
            }
        }
        return tables;
    }

    private static MemoryTable copy(Connection duckDb, String table) throws SQLException {
        try (PreparedStatement all = duckDb.prepareStatement("SELECT * FROM " + table)) {
            MemoryTable.Builder builder =
                    MemoryTable.builder(table, SqlDatabase.schemaOf(all)).splitRows(SPLIT_ROWS);
            DuckDb.run(all).forEach(row -> builder.addRow(row.toArray()));
            return builder.build();
        }
    }

    private static String resource(String name) {
        try (InputStream in = LogicTests.class.getResourceAsStream(name)) {
            if (in == null) {
                throw new Options.UsageException(name + " is not on the class path; engine-bench/run puts it there");
            }
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
