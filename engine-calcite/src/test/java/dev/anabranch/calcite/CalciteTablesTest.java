package dev.anabranch.calcite;

import static dev.anabranch.calcite.Connections.assertSame;
import static dev.anabranch.calcite.Shop.explain;
import static dev.anabranch.calcite.Shop.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.Engine;
import dev.anabranch.QueryOptions;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.java.AbstractQueryableTable;
import org.apache.calcite.adapter.java.ReflectiveSchema;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.linq4j.AbstractEnumerable;
import org.apache.calcite.linq4j.DelegatingEnumerator;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.linq4j.QueryProvider;
import org.apache.calcite.linq4j.Queryable;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.prepare.Prepare;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableModify;
import org.apache.calcite.rel.logical.LogicalTableModify;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelProtoDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.ModifiableTable;
import org.apache.calcite.schema.ProjectableFilterableTable;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The tables that a Calcite host already has. */
public class CalciteTablesTest {
    private static final RelProtoDataType NUMBERS =
            types -> types.builder().add("x", SqlTypeName.INTEGER).build();

    @RegisterExtension
    final Connections connections = new Connections();

    /** A schema that Calcite reads by reflection. */
    @ReflectiveSchema.Input
    public static final class Staff {
        public final Person[] people = {
            new Person(1, "Ana", 'a', 1.1f, "1.234", "2020-02-29", 1),
            new Person(2, "Bo", 'b', 2.5f, "10", "1969-12-31"),
            new Person(2, null, 'b', 0.3f, "0.00001", "2001-01-01", 2, 3)
        };
    }

    /** A row of {@link Staff}. */
    public static final class Person {
        public final int shop;
        public final String name;
        public final char grade;
        public final float score;
        public final BigDecimal pay;
        public final java.sql.Date hired;
        public final Timestamp seen;
        public final int[] tags;

        Person(int shop, String name, char grade, float score, String pay, String hired, int... tags) {
            this(
                    shop,
                    name,
                    grade,
                    score,
                    new BigDecimal(pay),
                    java.sql.Date.valueOf(hired),
                    Timestamp.valueOf(hired + " 10:11:12"),
                    tags);
        }

        /** Calcite copies a row that has an array. */
        public Person(
                int shop,
                String name,
                char grade,
                float score,
                BigDecimal pay,
                java.sql.Date hired,
                Timestamp seen,
                int[] tags) {
            this.shop = shop;
            this.name = name;
            this.grade = grade;
            this.score = score;
            this.pay = pay;
            this.hired = hired;
            this.seen = seen;
            this.tags = tags;
        }
    }

    @Test
    void javaObjectsKeepTheirValuesAndTypes() throws SQLException {
        CalciteConnection ours = connections.ours();
        CalciteConnection stock = connections.stock();
        List.of(ours, stock).forEach(each -> each.getRootSchema().add("staff", new ReflectiveSchema(new Staff())));
        String held = "select p.name, grade, score, hired, seen, city from staff.people p join shops on shop = id"
                + " where hired < date '2010-01-01' or score > 1";

        assertThat(explain(ours, held)).startsWith("AnabranchQuery").contains("hash join");
        assertSame(ours, stock, held);
        assertSame(
                ours,
                stock,
                "select shop, sum(pay), sum(pay * 2), max(hired) from staff.people group by shop order by 3");
        assertSame(ours, stock, "select city, tags from staff.people join shops on shop = id");
    }

    @Test
    void aPlainDecimalKeepsDigitsThatItsTypeDoesNotHave() throws SQLException {
        CalciteConnection ours = connections.ours();
        ours.getRootSchema().add("loose", decimals(types -> types.createSqlType(SqlTypeName.DECIMAL)));
        ours.getRootSchema().add("broken", decimals(types -> types.createSqlType(SqlTypeName.DECIMAL, 5, 1)));

        assertThat(rows(ours, "select sum(d) from loose group by d order by 1")).containsExactly("1", "1.25");
        assertThatThrownBy(() -> rows(ours, "select sum(d) from broken"))
                .hasMessageContaining("1.25 does not fit DECIMAL(5,1)");
    }

    private static Table decimals(RelProtoDataType type) {
        return new Shop.ListTable(
                types -> types.builder().add("d", type.apply(types)).build(),
                List.of(new Object[] {new BigDecimal("1.25")}, new Object[] {BigDecimal.ONE}));
    }

    @Test
    void aTableIsStillGivenItsFiltersAndColumns() throws SQLException {
        List<String> requests = new ArrayList<>();
        class Pushed extends AbstractTable implements ProjectableFilterableTable {
            @Override
            public RelDataType getRowType(RelDataTypeFactory types) {
                return AnabranchTable.of(Shop.SHOPS).getRowType(types);
            }

            @Override
            public Enumerable<Object[]> scan(DataContext context, List<RexNode> filters, int[] fields) {
                requests.add(filters + " " + Arrays.toString(fields));
                return AnabranchTable.of(Shop.SHOPS).scan(context, filters, fields);
            }
        }
        CalciteConnection ours = connections.ours();
        ours.getRootSchema().add("pushed", new Pushed());

        assertSame(ours, stockWithView(), "select count(*) from items, pushed p where shop = p.id and p.id > 1");
        assertThat(requests).containsExactly("[>($0, 1)] [0]");
    }

    private CalciteConnection stockWithView() throws SQLException {
        CalciteConnection stock = connections.stock();
        stock.getRootSchema().add("pushed", Shop.plain(Shop.SHOPS));
        return stock;
    }

    @Test
    void anEndlessTableIsReadOnTheCallersThreadAndClosedUnderALimit() throws SQLException {
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        AtomicInteger read = new AtomicInteger();
        AtomicInteger open = new AtomicInteger();
        CalciteConnection ours = connections.ours();
        ours.getRootSchema().add("endless", new Shop.ListTable(NUMBERS, List.of()) {
            @Override
            public Enumerable<Object[]> scan(DataContext context) {
                return new AbstractEnumerable<>() {
                    @Override
                    public Enumerator<Object[]> enumerator() {
                        open.incrementAndGet();
                        return new DelegatingEnumerator<>(Linq4j.iterableEnumerator(() -> Stream.generate(() -> {
                                    threads.add(Thread.currentThread());
                                    return new Object[] {read.incrementAndGet()};
                                })
                                .iterator())) {
                            @Override
                            public void close() {
                                threads.add(Thread.currentThread());
                                open.decrementAndGet();
                            }
                        };
                    }
                };
            }
        });
        String sql = "select x from endless, shops where mod(x, 3) = id limit 30";

        assertThat(explain(ours, sql)).startsWith("AnabranchQuery");
        assertThat(rows(ours, sql)).hasSize(30);
        assertThat(threads).containsExactly(Thread.currentThread());
        assertThat(open).hasValue(0);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void thePartsOfAStatementDoNotWaitForEachOthersWorkerOrPlace(int workers) throws SQLException {
        QueryOptions lanes = QueryOptions.defaults().withForcedLanes(2).withBatchRows(4);
        try (Engine engine = Engine.builder()
                        .workers(workers)
                        .admission(1, 1)
                        .defaultOptions(lanes)
                        .build();
                Connection ours = AnabranchDriver.connect(engine, Shop.properties())) {
            Shop.addTo(ours, AnabranchTable::of);

            assertThat(rows(ours, "select sum(twice(id)) from items")).containsExactly("3660");
        }
    }

    @Test
    void whatATableThrowsIsTheCause() throws SQLException {
        IllegalStateException failure = new IllegalStateException("the disk is gone");
        CalciteConnection ours = connections.ours();
        ours.getRootSchema().add("failing", new Shop.ListTable(NUMBERS, () -> {
            throw failure;
        }));

        assertThatThrownBy(() -> rows(ours, "select sum(x) from failing"))
                .isInstanceOf(SQLException.class)
                .hasMessageContaining("the disk is gone")
                .hasRootCause(failure);
    }

    @Test
    void aDatabaseRunsWhatIsAllItsOwnAndIsGivenTheFiltersOfTheRest() throws SQLException {
        String url = "jdbc:h2:mem:remote";
        try (Connection h2 = DriverManager.getConnection(url);
                Statement setUp = h2.createStatement();
                Connection ours = DriverManager.getConnection(
                        "jdbc:anabranch:schemaType=JDBC;schema=R;schema.jdbcUrl=" + url + ";caseSensitive=false");
                Statement statement = ours.createStatement()) {
            setUp.execute(
                    "create table sales(shop int, amount decimal(8,2), wide decimal(38,18), made timestamp(3), tag char(3));"
                            + "insert into sales values (1, 1.5, 10.5, '2020-01-01 10:00:00.5', 'a'), (2, 4, 123456.5, null, 'bb'), (2, 5, 1, null, null)");
            Shop.addTo(ours, AnabranchTable::of);
            String mixed =
                    "select city, sum(amount), max(made), min(tag) from sales, shops where shop = id and amount < 5 group by city order by 1";

            assertThat(explain(ours, "select shop, avg(shop) from sales group by shop"))
                    .contains("JdbcAggregate")
                    .doesNotContain("Anabranch");
            assertThat(explain(ours, mixed)).startsWith("AnabranchQuery").contains("JdbcFilter", "JdbcProject");
            assertThat(rows(ours, mixed)).containsExactly("Lima|8|null|bb ", "Oslo|1.5|2020-01-01 10:00:00.500|a  ");
            assertThat(rows(ours, "select max(wide) from sales join shops on shop = id"))
                    .containsExactly("123456.5");
            assertThat(statement.executeUpdate("insert into sales(shop) values (7), (8)"))
                    .isEqualTo(2);
            assertThat(statement.executeUpdate("update sales set amount = 0 where shop > 6"))
                    .isEqualTo(2);
            assertThat(statement.executeUpdate("delete from sales where amount = 0"))
                    .isEqualTo(2);
        }
    }

    @Test
    void anInsertTakesItsRowsFromTheEngine() throws SQLException {
        List<Object> stored = new ArrayList<>();
        class Target extends AbstractQueryableTable implements ModifiableTable {
            Target() {
                super(Object[].class);
            }

            @Override
            public RelDataType getRowType(RelDataTypeFactory types) {
                return types.builder()
                        .add("shop", SqlTypeName.INTEGER)
                        .add("n", SqlTypeName.BIGINT)
                        .build();
            }

            @Override
            public Collection<Object> getModifiableCollection() {
                return stored;
            }

            @Override
            @SuppressWarnings("unchecked") // Its rows are arrays.
            public <T> Queryable<T> asQueryable(QueryProvider provider, SchemaPlus schema, String name) {
                return (Queryable<T>) Linq4j.asEnumerable(stored).asQueryable();
            }

            @Override
            public TableModify toModificationRel(
                    RelOptCluster cluster,
                    RelOptTable table,
                    Prepare.CatalogReader catalog,
                    RelNode input,
                    TableModify.Operation operation,
                    List<String> columns,
                    List<RexNode> values,
                    boolean isFlat) {
                return LogicalTableModify.create(table, catalog, input, operation, columns, values, isFlat);
            }
        }
        CalciteConnection ours = connections.ours();
        ours.getRootSchema().add("target", new Target());
        String insert = "insert into target select id, count(*) from shops where id < ? group by id";

        assertThat(explain(ours, insert.replace("?", "3")))
                .startsWith("EnumerableTableModify")
                .contains("AnabranchQuery", "aggregate by");
        try (PreparedStatement statement = ours.prepareStatement(insert)) {
            statement.setInt(1, 3);
            assertThat(statement.executeUpdate()).isEqualTo(2);
        }
        assertThat(rows(ours, "select * from target order by shop")).containsExactly("1|1", "2|2");

        try (Statement statement = ours.createStatement()) {
            assertThat(statement.executeUpdate("insert into target select shop, n + 5 from target where n < 99"))
                    .as("rows inserted by a statement that reads its own target")
                    .isEqualTo(2);
        }
    }

    @Test
    void aMaterializedViewIsStillUsedAndOtherQueriesRunOnTheEngine() throws SQLException {
        String model = """
                inline:{version: '1.0', defaultSchema: 's', schemas: [{name: 's', type: 'custom', factory: '%s',
                  operand: {class: '%s'},
                  materializations: [{view: 'v', table: 'm', sql: 'select "shop", count(*) as c from "people" group by "shop"'}]}]}
                """.formatted(ReflectiveSchema.Factory.class.getName(), Staff.class.getName());
        Properties properties = Shop.properties();
        properties.setProperty("model", model);
        try (Connection ours = DriverManager.getConnection("jdbc:anabranch:", properties)) {
            Shop.addTo(ours, AnabranchTable::of);
            String sql = "select shop, count(*) from people group by shop";

            assertThat(explain(ours, sql)).contains("[s, m]");
            assertThat(rows(ours, sql)).containsExactlyInAnyOrder("1|1", "2|2");
            assertThat(explain(ours, "select count(*) from items")).startsWith("AnabranchQuery");
        }
    }
}
