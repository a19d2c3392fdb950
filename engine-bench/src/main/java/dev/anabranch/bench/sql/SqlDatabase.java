package dev.anabranch.bench.sql;

import dev.anabranch.Engine;
import dev.anabranch.bench.peer.DuckDb;
import dev.anabranch.calcite.AnabranchDriver;
import dev.anabranch.calcite.AnabranchTable;
import dev.anabranch.source.TableSource;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Properties;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.schema.SchemaPlus;
import org.jspecify.annotations.Nullable;

/** A connection whose default schema has some of the engine's tables. */
public final class SqlDatabase implements AutoCloseable {
    private final Connection connection;

    private SqlDatabase(Connection connection, Collection<? extends TableSource> tables) throws SQLException {
        this.connection = connection;
        SchemaPlus schema = connection.unwrap(CalciteConnection.class).getRootSchema();
        tables.forEach(table -> schema.add(table.name(), AnabranchTable.of(table)));
    }

    public static SqlDatabase on(Engine engine, Collection<? extends TableSource> tables) throws SQLException {
        return new SqlDatabase(AnabranchDriver.connect(engine, dialect()), tables);
    }

    /** With Calcite's own driver, planning and engine. */
    static SqlDatabase onCalcite(Collection<? extends TableSource> tables) throws SQLException {
        return new SqlDatabase(DriverManager.getConnection("jdbc:calcite:", dialect()), tables);
    }

    private static Properties dialect() {
        Properties properties = new Properties();
        properties.setProperty("caseSensitive", "false");
        properties.setProperty("unquotedCasing", "UNCHANGED");
        return properties;
    }

    public PreparedStatement prepare(String sql) throws SQLException {
        return connection.prepareStatement(sql);
    }

    String explain(String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet plan = statement.executeQuery("EXPLAIN PLAN FOR " + sql)) {
            return plan.next() ? plan.getString(1) : "";
        }
    }

    /** Whether any part of a query runs on Calcite's engine. */
    boolean fallsBack(String sql) throws SQLException {
        String plan = explain(sql);
        return !plan.startsWith("Anabranch") || plan.contains("Enumerable") || plan.contains("Bindable");
    }

    List<List<@Nullable Object>> run(String sql) throws SQLException {
        try (PreparedStatement statement = prepare(sql)) {
            return run(statement);
        }
    }

    /** Reads every row, as the Java objects that the engine has for its values. */
    public static List<List<@Nullable Object>> run(PreparedStatement statement) throws SQLException {
        List<List<@Nullable Object>> rows = DuckDb.run(statement);
        rows.forEach(row -> row.replaceAll(value -> value instanceof Date date ? date.toLocalDate() : value));
        return rows;
    }

    /** The columns that a statement of any driver declares. */
    static Schema schemaOf(PreparedStatement statement) throws SQLException {
        ResultSetMetaData declared = statement.getMetaData();
        List<Column> columns = new ArrayList<>();
        for (int i = 1; i <= declared.getColumnCount(); i++) {
            columns.add(Column.nullable(declared.getColumnLabel(i), typeOf(declared, i)));
        }
        return Schema.of(columns);
    }

    private static Type typeOf(ResultSetMetaData declared, int column) throws SQLException {
        return switch (declared.getColumnType(column)) {
            case Types.INTEGER -> Type.INT;
            case Types.BIGINT -> Type.BIGINT;
            case Types.DECIMAL -> Type.decimal(declared.getPrecision(column), declared.getScale(column));
            case Types.DOUBLE -> Type.DOUBLE;
            case Types.DATE -> Type.DATE;
            default -> Type.VARCHAR;
        };
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
