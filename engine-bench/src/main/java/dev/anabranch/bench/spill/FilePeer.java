package dev.anabranch.bench.spill;

import dev.anabranch.bench.harness.Workload;
import dev.anabranch.bench.peer.DuckDb;
import dev.anabranch.source.TableSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** A DuckDB whose tables lie in a temporary file, so that its memory limit goes to the query. */
final class FilePeer implements AutoCloseable {
    private final String limiting;
    private final Path directory;
    private final DuckDBConnection connection;

    FilePeer(List<Workload> workloads, int threads, long memoryBytes) throws IOException, SQLException {
        limiting = "SET memory_limit = '" + memoryBytes + "B'";
        directory = Files.createTempDirectory("anabranch-peer");
        connection = (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:" + directory.resolve("tables.db"));
        DuckDb.execute(connection, "SET threads = " + threads);
        for (TableSource table : workloads.stream()
                .<TableSource>flatMap(workload -> workload.tables().stream())
                .distinct()
                .toList()) {
            DuckDb.copy(table, connection);
        }
        DuckDb.execute(connection, "CHECKPOINT");
        DuckDb.execute(connection, limiting);
    }

    PreparedStatement prepare(Workload workload) throws SQLException {
        return connection.prepareStatement(workload.sql());
    }

    /** Runs a workload without the limit, for the answer to one that does not finish within it. */
    List<List<@Nullable Object>> answerWithoutLimit(Workload workload) throws SQLException {
        DuckDb.execute(connection, "RESET memory_limit");
        try (PreparedStatement statement = prepare(workload)) {
            return DuckDb.run(statement);
        } finally {
            DuckDb.execute(connection, limiting);
        }
    }

    @Override
    public void close() throws IOException, SQLException {
        connection.close();
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
