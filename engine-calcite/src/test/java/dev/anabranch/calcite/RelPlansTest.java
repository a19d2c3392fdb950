package dev.anabranch.calcite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.error.QueryException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.calcite.DataContexts;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.config.Lex;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.tools.Frameworks;
import org.apache.calcite.tools.Planner;
import org.apache.calcite.tools.Programs;
import org.apache.calcite.tools.RelRunner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A host that plans by itself. */
class RelPlansTest {
    private static final String QUERY = """
            select city, total, rank() over (order by total desc) from (
              select city, sum(s.id) as total from shops s, items i where s.id = i.shop and i.id < 30 group by city)
            order by total limit 5
            """;

    @RegisterExtension
    final Connections connections = new Connections();

    @Test
    void logicalAndPhysicalTreesGiveWhatCalciteGives() throws Exception {
        List<String> expected = Shop.rows(connections.stock(), QUERY);
        Planner planner = plannerFor(connections.ours());
        RelNode logical = treeOf(planner, QUERY);
        Plan fromLogical = RelPlans.toPlan(logical);
        RelNode physical = planner.transform(0, logical.getTraitSet().replace(EnumerableConvention.INSTANCE), logical);

        assertThat(RelOptUtil.toString(physical)).contains("EnumerableWindow", "BindableTableScan");
        assertThat(fromLogical.schema().names()).startsWith("city", "total");
        assertThat(run(fromLogical, Map.of())).hasSize(2).isEqualTo(expected);
        assertThat(run(RelPlans.toPlan(physical), Map.of())).isEqualTo(expected);
    }

    @Test
    void parametersAreNamedByTheirPlace() throws Exception {
        Plan plan = RelPlans.toPlan(treeOf(plannerFor(connections.ours()), "select city from shops where id = ?"));

        assertThat(run(plan, Map.of("?0", 1))).containsExactly("Oslo");
    }

    @Test
    void calcitesTablesNeedAContext() throws Exception {
        CalciteConnection host = connections.foreign();
        RelNode tree = treeOf(plannerFor(host), QUERY);

        assertThatThrownBy(() -> RelPlans.toPlan(tree)).hasMessageContaining("needs a DataContext");
        assertThat(run(RelPlans.toPlan(tree, DataContexts.of(host, host.getRootSchema())), Map.of()))
                .isEqualTo(Shop.rows(connections.stock(), QUERY));
    }

    @Test
    void aRefusalNamesWhatTheEngineLacks() throws Exception {
        RelNode tree = treeOf(plannerFor(connections.ours()), "select listagg(city) from shops");

        assertThatThrownBy(() -> RelPlans.toPlan(tree))
                .isInstanceOf(QueryException.class)
                .hasMessageContaining("LISTAGG");
    }

    @Test
    void aRelRunnerRunsOnTheEngine() throws Exception {
        CalciteConnection ours = connections.ours();
        RelNode tree = treeOf(plannerFor(ours), "select count(*) from shops");
        try (PreparedStatement statement = ours.unwrap(RelRunner.class).prepareStatement(tree)) {
            assertThat(Shop.rows(statement.executeQuery())).containsExactly("5");
        }
        assertThat(connections.engine.monitor().recentQueries()).hasSize(1);
    }

    @Test
    void stockCalciteReadsOurTables() throws SQLException {
        CalciteConnection stock = connections.stock();
        stock.getRootSchema().add("ours", AnabranchTable.of(Shop.ITEMS));
        String sql = "select sold, name, id from %s where n > 2 and twice(shop) < 6 order by id";

        assertThat(Shop.rows(stock, sql.formatted("ours")))
                .isNotEmpty()
                .isEqualTo(Shop.rows(stock, sql.formatted("items")));
    }

    private static Planner plannerFor(CalciteConnection host) {
        return Frameworks.getPlanner(Frameworks.newConfigBuilder()
                .defaultSchema(host.getRootSchema())
                .parserConfig(SqlParser.config().withLex(Lex.JAVA))
                .programs(Programs.standard())
                .build());
    }

    private static RelNode treeOf(Planner planner, String sql) throws Exception {
        return planner.rel(planner.validate(planner.parse(sql))).project();
    }

    private List<String> run(Plan plan, Map<String, Object> parameters) {
        try (Query query = connections.engine.start(plan, parameters)) {
            return query.toList().stream()
                    .map(row -> row.values().stream().map(String::valueOf).collect(Collectors.joining("|")))
                    .toList();
        }
    }
}
