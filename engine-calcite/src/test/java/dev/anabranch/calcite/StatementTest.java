package dev.anabranch.calcite;

import static dev.anabranch.calcite.Shop.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.Engine;
import dev.anabranch.profile.QuerySummary;
import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.Split;
import dev.anabranch.source.SplitReader;
import dev.anabranch.source.TableSource;
import dev.anabranch.table.MemoryTable;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.sql.type.SqlTypeName;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What JDBC promises of connections, statements and result sets. */
public class StatementTest {
    /** For the property that names a static field. */
    public static Engine hostEngine;

    @RegisterExtension
    final Connections connections = new Connections();

    @Test
    void connectionsShareAnEngineThatEndsWithTheLast() throws SQLException {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        Connection first = DriverManager.getConnection("jdbc:anabranch:");
        try (Connection second = DriverManager.getConnection("jdbc:anabranch:lex=JAVA")) {
            Shop.addTo(second, AnabranchTable::of);
            assertThat(rows(first, "values 2 + 3")).containsExactly("5");
            ResultSet leftOpen =
                    second.createStatement().executeQuery("select * from items a, items b, items c, items d");
            first.close();

            assertThat(leftOpen.next()).isTrue();
            assertThat(rows(second, "select count(*) from ANABRANCH.QUERIES where STATE = 'FINISHED'"))
                    .containsExactly("1");
        }
        assertThat(Thread.getAllStackTraces().keySet())
                .filteredOn(thread -> thread.getName().contains("anabranch"))
                .isSubsetOf(before);
    }

    @Test
    void aHostsEngineIsGivenAsAnObjectOrByNameAndOutlivesTheConnection() throws SQLException {
        hostEngine = connections.engine;
        Properties properties = new Properties();
        properties.put(AnabranchDriver.ENGINE, connections.engine);
        try (Connection byObject = DriverManager.getConnection("jdbc:anabranch:", properties);
                Connection byName = DriverManager.getConnection(
                        "jdbc:anabranch:engine=" + getClass().getName() + "#hostEngine")) {
            rows(byObject, "values 2");
            rows(byName, "values 3");
        }
        rows(connections.ours(), "values 4");

        assertThat(connections.engine.monitor().recentQueries()).hasSize(3);
        assertThat(properties).containsOnlyKeys(AnabranchDriver.ENGINE);
        assertThatThrownBy(() -> DriverManager.getConnection("jdbc:anabranch:engine=nowhere"))
                .hasMessageContaining("must be an Engine");
    }

    @Test
    void metadataAndWrappersLeadBackToTheConnection() throws SQLException {
        CalciteConnection ours = connections.ours();
        try (Statement statement = ours.createStatement()) {
            assertThat(statement.getConnection()).isSameAs(ours);
            assertThat(ours.getMetaData().getConnection()).isSameAs(ours);
            assertThat(ours.getMetaData().getURL()).isEqualTo("jdbc:anabranch:");
            assertThat(ours.isWrapperFor(CalciteConnection.class)).isTrue();
            assertThat(statement).isEqualTo(statement.executeQuery("values 2").getStatement());
            CalciteConnection stock = connections.stock();
            ours.getRootSchema().add("s", new AbstractSchema()).add("t", AnabranchTable.of(Shop.SHOPS));
            stock.getRootSchema().add("s", new AbstractSchema()).add("t", Shop.plain(Shop.SHOPS));
            assertThat(rows(ours.getMetaData().getColumns(null, "s", "t", null)))
                    .hasSize(3)
                    .isEqualTo(rows(stock.getMetaData().getColumns(null, "s", "t", null)));
        }
    }

    @Test
    void aPreparedStatementIsPlannedOnceForValuesThatFitTheirTypes() throws SQLException {
        try (PreparedStatement statement =
                connections.ours().prepareStatement("select city from shops where id = ? or rent > ? order by 1")) {
            assertThat(run(statement, 1, 100)).containsExactly("Oslo");
            assertThat(run(statement, 2L, null)).containsExactly("Lima", "Lima");
            assertThat(run(statement, null, new BigDecimal("7.00"))).containsExactly("Oslo");
            assertThat(connections.engine.monitor().recentQueries().stream()
                            .map(QuerySummary::planId)
                            .distinct())
                    .hasSize(1);

            assertThat(run(statement, 1.5, new BigDecimal("10.49"))).containsExactly("Oslo");
            assertThat(run(statement, (1L << 32) + 1, new BigDecimal("10.51"))).isEmpty();
            assertFails(() -> run(statement, "one", 1), "22000", "parameter 1");
            statement.clearParameters();
            assertFails(statement::executeQuery, "07001", "unbound parameter");
        }
    }

    @Test
    void aFactorWithMoreDigitsThanItsTypeIsNotRounded() throws SQLException {
        try (PreparedStatement statement =
                connections.ours().prepareStatement("select id, rent * ? from shops where rent > ?")) {
            assertThat(run(statement, new BigDecimal("0.075"), 10)).containsExactly("1|0.7875");
            assertThat(run(
                            statement,
                            new BigDecimal("0.5"),
                            BigDecimal.TEN.divide(BigDecimal.valueOf(1.1), 50, RoundingMode.UP)))
                    .containsExactly("1|5.25");
            assertThat(statement.unwrap(AnabranchStatement.class).profiles()).hasSize(1);
        }
    }

    @Test
    void parametersOfEachTypeMeanWhatTheyDoInCalcite() throws SQLException {
        String sql =
                "select id, n + ?, cast(? as char(3)), price * cast(? as decimal(4,1)) from items where (sold > ? and seen < ?)"
                        + " or name like ? or code = ? or (ok = ? and weight < ?) order by id limit ? offset ?";
        Object[] values = {
            2,
            "a",
            new BigDecimal("1.5"),
            java.sql.Date.valueOf("2000-01-01"),
            Timestamp.valueOf("1990-01-01 00:00:00"),
            "ab%",
            new byte[] {1, 0},
            true,
            0.5,
            20,
            2
        };
        try (PreparedStatement ours = connections.ours().prepareStatement(sql);
                PreparedStatement stock = connections.stock().prepareStatement(sql)) {
            assertThat(run(ours, values)).hasSize(20).isEqualTo(run(stock, values));
            assertThat(ours.unwrap(AnabranchStatement.class).profiles()).hasSize(1);
        }
    }

    private static List<String> run(PreparedStatement statement, Object... values) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
        return rows(statement.executeQuery());
    }

    @Test
    void maxRowsCutsAnyResult() throws SQLException {
        CalciteConnection ours = connections.ours();
        try (PreparedStatement prepared = ours.prepareStatement("select id from items order by id desc");
                Statement plain = ours.createStatement()) {
            prepared.setMaxRows(2);
            plain.setMaxRows(3);

            assertThat(rows(prepared.executeQuery())).containsExactly("60", "59");
            assertThat(rows(plain.executeQuery("select twice(id) from items"))).hasSize(3);
        }
    }

    @Test
    void aHugeResultStreamsAndClosingItEndsItsQuery() throws SQLException {
        try (Statement statement = connections.ours().createStatement()) {
            ResultSet result =
                    statement.executeQuery("select a.id from items a, items b, items c, shops d, shops e, shops f");
            assertThat(result.next()).isTrue();
            assertThat(connections.engine.monitor().runningQueries()).hasSize(1);

            result.close();
            assertThat(connections.engine.monitor().runningQueries()).isEmpty();
            assertThatThrownBy(() -> result.getInt(1)).hasMessageContaining("closed");
        }
    }

    @Test
    void cancellingEndsAWaitingExecutionAndTheStatementCanBeUsedAgain() throws SQLException {
        CalciteConnection ours = connections.ours();
        CompletableFuture<Void> isWaiting = addStalled(ours);
        try (Statement statement = ours.createStatement()) {
            CompletableFuture<Void> cancelled = isWaiting.thenRunAsync(
                    () -> assertThatCode(statement::cancel).doesNotThrowAnyException());
            assertFails(() -> statement.executeQuery("select count(*) from stalled"), "57014", "cancelled");
            cancelled.join();

            ResultSet result = statement.executeQuery("select id from items");
            assertThat(result.next()).isTrue();
            statement.cancel();
            assertFails(result::next, "57014", "cancelled");
        }
    }

    @Test
    void aTimeoutEndsAWaitingExecution() throws SQLException {
        CalciteConnection ours = connections.ours();
        assertThat(addStalled(ours)).isNotDone();
        try (Statement statement = ours.createStatement()) {
            statement.setQueryTimeout(1);

            assertThatThrownBy(() -> statement.executeQuery("select count(*) from stalled"))
                    .isInstanceOf(SQLTimeoutException.class);
        }
    }

    /** Adds a table whose rows never come; the future tells that a lane waits for them. */
    private static CompletableFuture<Void> addStalled(CalciteConnection connection) {
        CompletableFuture<Void> isWaiting = new CompletableFuture<>();
        connection.getRootSchema().add("stalled", AnabranchTable.of(new TableSource() {
            @Override
            public Schema schema() {
                return Shop.SHOPS.schema();
            }

            @Override
            public List<Split> splits(ScanRequest request) {
                return List.of(() -> new SplitReader() {
                    @Override
                    public CompletionStage<?> pending() {
                        isWaiting.complete(null);
                        return new CompletableFuture<>();
                    }

                    @Override
                    public Batch next() {
                        return null;
                    }
                });
            }
        }));
        return isWaiting;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            selec 1                                    | 42601 | query or other statement expected
            select nothing from items                  | 42000 | 'nothing' not found
            select id / (id - 1) from items            | 22012 | division by zero
            select id * 2147483647 from items          | 22003 | range
            select cast(id * 3 as tinyint) from items  | 22003 | does not fit TINYINT
            select cast(name as int) from items        | 22018 | input string
            select ln(n) from items                    | 22000 | logarithm
            select substring(name, 1, n) from items    | 22000 | negative length
            select (select id from shops) from items   | 21000 | more than one row
            select twice(id) / (id - 30) from items    | 22012 | by zero
            """)
    void failuresHaveStates(String sql, String state, String message) throws SQLException {
        Connection ours = connections.ours();
        assertFails(() -> rows(ours, sql), state, message);
    }

    private static void assertFails(ThrowingCallable call, String state, String message) {
        assertThatThrownBy(call)
                .hasMessageContaining(message)
                .isInstanceOfSatisfying(
                        SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo(state));
    }

    @Test
    void gettersTellNullsAndKeepMicroseconds() throws SQLException {
        LocalDateTime time = LocalDateTime.parse("1969-12-31T23:59:59.123456");
        CalciteConnection ours = connections.ours();
        ours.getRootSchema()
                .add(
                        "t",
                        AnabranchTable.of(MemoryTable.builder("t", Schema.of(Column.nullable("x", Type.TIMESTAMP)))
                                .addRow(time)
                                .build()));
        try (Statement statement = ours.createStatement();
                ResultSet result = statement.executeQuery("select x, 7, cast(null as bigint), 2.5e0 from t")) {
            assertThatThrownBy(() -> result.getInt(2)).isInstanceOf(SQLException.class);
            assertThat(result.next()).isTrue();

            assertThat(result.getTimestamp("x").toLocalDateTime()).isEqualTo(time);
            assertThat(result.getLong(3)).isZero();
            assertThat(result.wasNull()).isTrue();
            assertThat(List.of(result.getInt(2), result.getLong(2), result.getDouble(4)))
                    .containsExactly(7, 7L, 2.5);
            assertThat(result.wasNull()).isFalse();
            assertThatThrownBy(() -> result.getInt(5)).hasMessageContaining("invalid column ordinal");
            assertThat(result.next()).isFalse();
        }
    }

    @Test
    void aTimestampParameterKeepsItsMicrosecondsAndADateIsItsMidnight() throws SQLException {
        CalciteConnection ours = connections.ours();
        ours.getRootSchema()
                .add(
                        "t",
                        AnabranchTable.of(MemoryTable.builder("t", Schema.of(Column.nullable("x", Type.TIMESTAMP)))
                                .addRow(LocalDateTime.parse("1969-12-31T23:59:59.123456"))
                                .addRow(LocalDateTime.parse("2001-02-03T00:00:00"))
                                .build()));
        try (PreparedStatement statement = ours.prepareStatement("select count(*) from t where x = ?")) {
            assertThat(run(statement, Timestamp.valueOf("1969-12-31 23:59:59.123456")))
                    .containsExactly("1");
            assertThat(run(statement, Timestamp.valueOf("1969-12-31 23:59:59.123")))
                    .containsExactly("0");
            assertThat(run(statement, java.sql.Date.valueOf("2001-02-03"))).containsExactly("1");
            assertFails(() -> run(statement, java.sql.Time.valueOf("00:00:01")), "22007", "TIMESTAMP, not a TIME");
        }
        try (PreparedStatement statement = ours.prepareStatement("select count(*) from items where sold > ?")) {
            assertFails(() -> run(statement, new Timestamp(0)), "22007", "DATE, not a TIMESTAMP");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select count(*) from endless where twice(x) < 0",
                "select count(*), listagg('') filter (where x < 0) from endless",
                "with recursive r(y) as (values 1 union all select y from r where y > (select min(x) from (select x from endless limit 1)) - 9) select count(*) from r"
            })
    void cancellingEndsWorkOnCalcitesEngine(String sql) throws SQLException {
        CalciteConnection ours = connections.ours();
        try (Statement statement = ours.createStatement()) {
            Iterable<Object[]> rows = () -> Stream.generate(() -> {
                        assertThatCode(statement::cancel).doesNotThrowAnyException();
                        return new Object[] {1};
                    })
                    .iterator();
            ours.getRootSchema()
                    .add(
                            "endless",
                            new Shop.ListTable(
                                    types -> types.builder()
                                            .add("x", SqlTypeName.INTEGER)
                                            .build(),
                                    rows));

            assertFails(() -> rows(statement.executeQuery(sql)), "57014", "cancel");
        }
    }

    @Test
    void closingAStatementWhileItExecutesCancelsIt() throws SQLException {
        CalciteConnection ours = connections.ours();
        Statement statement = ours.createStatement();
        ours.getRootSchema().add("closing", new Shop.ListTable(AnabranchTable.of(Shop.SHOPS)::getRowType, () -> {
            assertThatCode(statement::close).doesNotThrowAnyException();
            return List.<Object[]>of().iterator();
        }));

        assertFails(() -> statement.executeQuery("select * from closing"), "57014", "statement was");
    }

    @Test
    void explainSaysWhyAPartIsLeftToCalcite() throws SQLException {
        assertThat(Shop.explain(connections.ours(), "select twice(n) from items"))
                .contains("Left to Calcite: twice may keep state");
        assertThat(Shop.explain(connections.ours(), "select twice(1)"))
                .contains("Left to Calcite: twice may keep state");
    }

    @Test
    void theLiveViewsShowAnotherConnectionsLiteralsOnlyIfAsked() throws SQLException {
        Properties all = Shop.properties();
        all.setProperty("showAllPlans", "true");
        CalciteConnection owner = connections.ours();
        try (PreparedStatement statement = owner.prepareStatement(
                        "select a.id from items a, items b, items c, items d where a.name <> 'private'");
                Connection overseer = AnabranchDriver.connect(connections.engine, all)) {
            statement.executeQuery().close();
            statement.executeQuery();

            for (String sql :
                    List.of("select PROFILE from ANABRANCH.QUERIES", "select EXPLANATION from ANABRANCH.PLANS")) {
                assertThat(rows(owner, sql).toString()).contains("private");
                assertThat(rows(overseer, sql).toString()).contains("private");
                assertThat(rows(connections.ours(), sql)).containsOnly("null");
            }
        }
    }

    @Test
    void theProfileAndTheLiveViewsShowAStatement() throws SQLException {
        CalciteConnection ours = connections.ours();
        try (Statement statement = ours.createStatement()) {
            AnabranchStatement more = statement.unwrap(AnabranchStatement.class);
            more.setOptions(options -> options.withLabel("wide"));
            statement.executeQuery("select a.id from items a, items b, items c, items d");

            assertThat(more.profiles()).singleElement().asString().contains("scan items");
            assertThat(rows(
                            ours,
                            "select STATE, PROFILE like '%scan items%' from ANABRANCH.QUERIES where LABEL = 'wide'"))
                    .containsExactly("RUNNING|true");
            for (String view : List.of("WAITING_LANES", "WAITS", "PLANS")) {
                assertThatCode(() -> rows(ours, "select * from ANABRANCH." + view))
                        .doesNotThrowAnyException();
            }
        }
    }
}
