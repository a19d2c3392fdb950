package dev.anabranch.bench.peer;

import dev.anabranch.bench.harness.Scans;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.source.TableSource;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Vector;
import java.math.BigDecimal;
import java.sql.Blob;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** An in-memory DuckDB that holds each table twice: plain and compressed. */
public final class DuckDb implements AutoCloseable {
    /** The two copies, by the names of their catalogs. */
    public enum Copy {
        PLAIN("memory"),
        COMPRESSED("compressed");

        private final String catalog;

        Copy(String catalog) {
            this.catalog = catalog;
        }
    }

    private static final int ROWS_WORTH_MENTIONING = 100_000;

    private static final int ROWS_PER_PIECE = 6_000_000;

    private final DuckDBConnection connection;
    private final Map<Copy, Connection> sessions = new EnumMap<>(Copy.class);
    private final List<Connection> allSessions = new ArrayList<>();
    private final Set<String> loaded = new HashSet<>();

    public DuckDb(int threads) throws SQLException {
        connection = (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:");
        execute(connection, "SET threads = " + threads);
        execute(connection, "ATTACH ':memory:' AS compressed (COMPRESS)");
        for (Copy copy : Copy.values()) {
            sessions.put(copy, newSession(copy));
        }
    }

    private Connection newSession(Copy copy) throws SQLException {
        Connection session = connection.duplicate();
        allSessions.add(session);
        execute(session, "USE " + copy.catalog);
        return session;
    }

    /** Copies a table's rows, unless a table of its name is there already. */
    public void load(TableSource table) throws SQLException {
        if (!loaded.add(table.name())) {
            return;
        }
        String name = quote(table.name());
        copy(table, connection);
        create(connection, "compressed." + name, table.schema());
        execute(connection, "INSERT INTO compressed." + name + " SELECT * FROM " + name);
        execute(connection, "CHECKPOINT compressed");
    }

    /**
     * Readies a workload whose tables are too large to be held twice. They are compressed piece by piece, and the plain
     * copies, which last until the next call, have only the columns that the query names.
     */
    public void loadSparingly(Workload workload) throws SQLException {
        for (String name : loaded) {
            execute(connection, "DROP TABLE IF EXISTS memory." + quote(name));
        }
        Set<String> words = Set.copyOf(List.of(workload.sql().split("\\W+", -1)));
        for (TableSource table : workload.tables()) {
            if (loaded.add(table.name())) {
                compressInPieces(table);
            }
            Schema named = table.schema().retain(words);
            String name = quote(table.name());
            create(connection, "memory." + name, named);
            execute(
                    connection,
                    "INSERT INTO memory." + name + " SELECT "
                            + named.names().stream().map(DuckDb::quote).collect(Collectors.joining(", "))
                            + " FROM compressed." + name);
        }
    }

    private void compressInPieces(TableSource table) throws SQLException {
        DuckDBConnection target = (DuckDBConnection) Objects.requireNonNull(sessions.get(Copy.COMPRESSED));
        long[] rows = {0};
        try (DuckDBAppender appender = newTable(table, target)) {
            Scans.forEachBatch(table, table.schema(), batch -> {
                append(batch, appender);
                rows[0] += batch.rowCount();
                if (rows[0] >= ROWS_PER_PIECE) {
                    rows[0] = 0;
                    appender.flush();
                    execute(connection, "CHECKPOINT compressed");
                }
            });
        }
        execute(connection, "CHECKPOINT compressed");
    }

    /** Creates a table with the same name and rows in a connection's own database. */
    public static void copy(TableSource table, DuckDBConnection target) throws SQLException {
        try (DuckDBAppender appender = newTable(table, target)) {
            Scans.forEachBatch(table, table.schema(), batch -> append(batch, appender));
        }
    }

    private static DuckDBAppender newTable(TableSource table, DuckDBConnection target) throws SQLException {
        if (table.rowCount().orElse(Long.MAX_VALUE) >= ROWS_WORTH_MENTIONING) {
            System.err.println("loading " + table.name() + " into DuckDB");
        }
        create(target, quote(table.name()), table.schema());
        return target.createAppender(table.name());
    }

    private static void create(Connection session, String quotedName, Schema schema) throws SQLException {
        String columns = schema.columns().stream()
                .map(column -> quote(column.name()) + " " + column.type() + (column.isNullable() ? "" : " NOT NULL"))
                .collect(Collectors.joining(", "));
        execute(session, "CREATE TABLE " + quotedName + " (" + columns + ")");
    }

    private static void append(Batch batch, DuckDBAppender appender) throws SQLException {
        for (int row = 0; row < batch.rowCount(); row++) {
            appender.beginRow();
            for (int column = 0; column < batch.columnCount(); column++) {
                append(batch.column(column), row, appender);
            }
            appender.endRow();
        }
    }

    private static void append(Vector column, int row, DuckDBAppender appender) throws SQLException {
        if (column.isNull(row)) {
            appender.appendNull();
            return;
        }
        switch (column.type().kind()) {
            case BOOLEAN -> appender.append(column.getLong(row) != 0);
            case INT -> appender.append((int) column.getLong(row));
            case BIGINT -> appender.append(column.getLong(row));
            case DOUBLE -> appender.append(column.getDouble(row));
            case DECIMAL -> appender.append((BigDecimal) column.get(row));
            case DATE -> appender.appendEpochDays((int) column.getLong(row));
            case TIMESTAMP -> appender.appendEpochMicros(column.getLong(row));
            case VARCHAR -> appender.append((String) column.get(row));
            case VARBINARY -> appender.append((byte[]) column.get(row));
        }
    }

    public PreparedStatement prepare(String sql, Copy copy) throws SQLException {
        return Objects.requireNonNull(sessions.get(copy)).prepareStatement(sql);
    }

    /** The same on a connection of its own, so that it can run beside other statements. It closes with this. */
    public PreparedStatement prepareApart(String sql, Copy copy) throws SQLException {
        return newSession(copy).prepareStatement(sql);
    }

    /** Runs a statement and reads every row. */
    public static List<List<@Nullable Object>> run(PreparedStatement statement) throws SQLException {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        try (ResultSet result = statement.executeQuery()) {
            int columns = result.getMetaData().getColumnCount();
            while (result.next()) {
                List<@Nullable Object> row = new ArrayList<>();
                for (int column = 1; column <= columns; column++) {
                    row.add(asOurs(result.getObject(column)));
                }
                rows.add(row);
            }
        }
        return rows;
    }

    private static @Nullable Object asOurs(@Nullable Object value) throws SQLException {
        if (value instanceof Blob blob) {
            return blob.length() == 0 ? new byte[0] : blob.getBytes(1, (int) blob.length());
        }
        return value instanceof Timestamp time ? time.toLocalDateTime() : value;
    }

    /** Loads a workload's tables and gives its answer. */
    public List<List<@Nullable Object>> answer(Workload workload) throws SQLException {
        for (TableSource table : workload.tables()) {
            load(table);
        }
        try (PreparedStatement statement = prepare(workload.sql(), Copy.PLAIN)) {
            return run(statement);
        }
    }

    private static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    public static void execute(Connection session, String sql) throws SQLException {
        try (Statement statement = session.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() throws SQLException {
        for (Connection session : allSessions) {
            session.close();
        }
        connection.close();
    }
}
