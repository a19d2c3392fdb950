package dev.anabranch.calcite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Engine;
import dev.anabranch.QueryOptions;
import dev.anabranch.table.MemoryTable;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.function.Function;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.schema.Table;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Connections to the {@link Shop}, on an engine with forced lanes, which must hold nothing once they are closed. */
final class Connections implements AfterEachCallback {
    final Engine engine = Engine.builder()
            .workers(2)
            .defaultOptions(QueryOptions.defaults().withForcedLanes(2).withBatchRows(16))
            .build();

    private final List<Connection> opened = new ArrayList<>();

    /** The driver, on our tables. */
    CalciteConnection ours() throws SQLException {
        return add(AnabranchDriver.connect(engine, Shop.properties()), AnabranchTable::of);
    }

    /** The driver, on Calcite's tables. */
    CalciteConnection foreign() throws SQLException {
        return add(AnabranchDriver.connect(engine, Shop.properties()), Shop::plain);
    }

    /** Stock Calcite on its own tables, with our types so that results can be compared. */
    CalciteConnection stock() throws SQLException {
        Properties properties = Shop.properties();
        properties.setProperty("typeSystem", AnabranchTypeSystem.class.getName() + "#INSTANCE");
        return add(DriverManager.getConnection("jdbc:calcite:", properties), Shop::plain);
    }

    private CalciteConnection add(Connection connection, Function<MemoryTable, Table> kind) throws SQLException {
        opened.add(connection);
        Shop.addTo(connection, kind);
        return connection.unwrap(CalciteConnection.class);
    }

    /** Checks that both give the same rows, in the same order if the statement ends with one, and the same types. */
    static void assertSame(Connection actual, Connection expected, String sql) throws SQLException {
        try (Statement a = actual.createStatement();
                Statement b = expected.createStatement()) {
            ResultSet got = a.executeQuery(sql);
            ResultSet wanted = b.executeQuery(sql);
            assertThat(columnsOf(got.getMetaData())).as(sql).isEqualTo(columnsOf(wanted.getMetaData()));
            if (sql.matches("(?is).*order by [^()]*")) {
                assertThat(Shop.rows(got)).as(sql).isEqualTo(Shop.rows(wanted));
            } else {
                assertThat(Shop.rows(got)).as(sql).containsExactlyInAnyOrderElementsOf(Shop.rows(wanted));
            }
        }
    }

    private static List<List<Object>> columnsOf(ResultSetMetaData metadata) throws SQLException {
        List<List<Object>> columns = new ArrayList<>();
        for (int i = 1; i <= metadata.getColumnCount(); i++) {
            columns.add(Arrays.asList(
                    metadata.getColumnLabel(i),
                    metadata.getTableName(i),
                    metadata.getColumnTypeName(i),
                    metadata.getColumnClassName(i),
                    metadata.getPrecision(i),
                    metadata.getScale(i),
                    metadata.isNullable(i)));
        }
        return columns;
    }

    @Override
    public void afterEach(ExtensionContext context) throws SQLException {
        try (engine) {
            for (Connection connection : opened) {
                connection.close();
            }
            assertThat(engine.monitor().runningQueries()).isEmpty();
            assertThat(engine.memoryInUse()).isZero();
            assertThat(engine.diskInUse()).isZero();
        }
    }
}
