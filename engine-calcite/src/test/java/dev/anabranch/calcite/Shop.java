package dev.anabranch.calcite;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.table.MemoryTable;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.Function;
import org.apache.calcite.DataContext;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelProtoDataType;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.schema.impl.ScalarFunctionImpl;
import org.apache.calcite.schema.impl.ViewTable;

/** The tables of these tests, as ours and as plain Calcite tables, with NULLs and awkward values. */
final class Shop {
    static final MemoryTable ITEMS = items();
    static final MemoryTable SHOPS = MemoryTable.builder(
                    "shops",
                    Schema.of(
                            Column.nullable("id", Type.INT),
                            Column.nullable("city", Type.VARCHAR),
                            Column.nullable("rent", Type.decimal(8, 1))))
            .addRow(1, "Oslo", new BigDecimal("10.5"))
            .addRow(2, "Lima", null)
            .addRow(2, "Lima", new BigDecimal("7.0"))
            .addRow(9, null, new BigDecimal("0.0"))
            .addRow(null, "Pune", new BigDecimal("-3.2"))
            .build();

    private Shop() {}

    private static MemoryTable items() {
        MemoryTable.Builder table = MemoryTable.builder(
                "items",
                Schema.of(
                        Column.notNull("id", Type.INT),
                        Column.nullable("shop", Type.INT),
                        Column.nullable("n", Type.INT),
                        Column.nullable("big", Type.BIGINT),
                        Column.nullable("price", Type.decimal(10, 2)),
                        Column.nullable("weight", Type.DOUBLE),
                        Column.nullable("name", Type.VARCHAR),
                        Column.nullable("sold", Type.DATE),
                        Column.nullable("seen", Type.TIMESTAMP),
                        Column.nullable("ok", Type.BOOLEAN),
                        Column.nullable("code", Type.VARBINARY)));
        List<String> names = List.of("", "a", " pad ", "Straße", "ab%c", "abc", "12", "Apple pie", "été");
        Random random = new Random(7);
        for (int id = 1; id <= 60; id++) {
            Object[] row = {
                id,
                random.nextInt(5),
                random.nextInt(21) - 10,
                random.nextLong() >> 24,
                BigDecimal.valueOf(random.nextInt(2001) * 5L - 5000, 2),
                (random.nextInt(401) - 200) / 8.0,
                names.get(random.nextInt(names.size())),
                LocalDate.of(1968 + random.nextInt(60), 1 + random.nextInt(12), 1)
                        .minusDays(random.nextInt(3)),
                LocalDate.EPOCH
                        .atStartOfDay()
                        .plusSeconds(random.nextInt())
                        .plus(Duration.ofMillis(random.nextInt(1000))),
                random.nextBoolean(),
                new byte[] {(byte) random.nextInt(3), (byte) -random.nextInt(2)}
            };
            for (int column = 1; column < row.length; column++) {
                row[column] = random.nextInt(7) == 0 ? null : row[column];
            }
            table.addRow(row);
        }
        return table.build();
    }

    static Properties properties() {
        Properties properties = new Properties();
        properties.setProperty("lex", "JAVA");
        properties.setProperty("fun", "standard,postgresql");
        return properties;
    }

    /** Adds {@code items} and {@code shops}, a view, and the function {@code twice}. */
    static void addTo(Connection connection, Function<MemoryTable, Table> kind) throws SQLException {
        SchemaPlus root = connection.unwrap(CalciteConnection.class).getRootSchema();
        root.add("items", kind.apply(ITEMS));
        root.add("shops", kind.apply(SHOPS));
        root.add("twice", Objects.requireNonNull(ScalarFunctionImpl.create(Functions.class, "twice")));
        root.add(
                "cheap",
                ViewTable.viewMacro(
                        root,
                        "SELECT \"id\", \"price\" FROM \"items\" WHERE \"price\" < 0",
                        List.of(),
                        List.of("cheap"),
                        false));
    }

    /** The same rows in a table that knows nothing of the engine. */
    static Table plain(MemoryTable source) {
        List<Object[]> rows = new ArrayList<>();
        try (Engine engine = Engine.builder().workers(0).build();
                Query query = engine.start(Plan.scan(source))) {
            query.rows()
                    .forEach(row ->
                            rows.add(row.values().stream().map(Shop::toCalcite).toArray()));
        }
        return new ListTable(AnabranchTable.of(source)::getRowType, rows);
    }

    private static Object toCalcite(Object value) {
        if (value instanceof LocalDate date) {
            return (int) date.toEpochDay();
        } else if (value instanceof LocalDateTime time) {
            return time.toInstant(ZoneOffset.UTC).toEpochMilli();
        }
        return value instanceof byte[] bytes ? new ByteString(bytes) : value;
    }

    /** Each row as text. Numbers that are not whole are rounded, since the order of addition differs. */
    static List<String> rows(ResultSet result) throws SQLException {
        try (result) {
            List<String> rows = new ArrayList<>();
            int columns = result.getMetaData().getColumnCount();
            while (result.next()) {
                StringJoiner row = new StringJoiner("|");
                for (int column = 1; column <= columns; column++) {
                    Object value = result.getObject(column);
                    row.add(
                            value instanceof BigDecimal || (value instanceof Double number && Double.isFinite(number))
                                    ? new BigDecimal(value.toString())
                                            .setScale(5, RoundingMode.HALF_UP)
                                            .stripTrailingZeros()
                                            .toPlainString()
                                    : result.getString(column));
                }
                rows.add(row.toString());
            }
            return rows;
        }
    }

    static List<String> rows(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return rows(statement.executeQuery(sql));
        }
    }

    static String explain(Connection connection, String sql) throws SQLException {
        return rows(connection, "EXPLAIN PLAN FOR " + sql).get(0);
    }

    /** A table that can only be scanned whole. */
    static class ListTable extends AbstractTable implements ScannableTable {
        private final RelProtoDataType rowType;
        private final Iterable<Object[]> rows;

        ListTable(RelProtoDataType rowType, Iterable<Object[]> rows) {
            this.rowType = rowType;
            this.rows = rows;
        }

        @Override
        public RelDataType getRowType(RelDataTypeFactory types) {
            return rowType.apply(types);
        }

        @Override
        public Enumerable<Object[]> scan(DataContext context) {
            return Linq4j.asEnumerable(rows);
        }
    }
}
