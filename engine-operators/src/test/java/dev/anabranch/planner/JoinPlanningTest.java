package dev.anabranch.planner;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.sum;
import static dev.anabranch.support.CheckedEngine.row;
import static dev.anabranch.type.SortKey.asc;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.JoinKeys;
import dev.anabranch.Plan;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.function.Aggregate;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.HostSource;
import dev.anabranch.support.NumberSource;
import dev.anabranch.table.MemoryTable;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the planner makes of a hash join when it knows the sizes and bounds of the tables. */
class JoinPlanningTest extends EngineFixture {
    private static final MemoryTable SMALL = table("small", "a", 300, 500);
    private static final MemoryTable LARGE = table("large", "b", 70_000, 0);

    /** Sorted by an id. Keys run on from the first, each twice, and every seventh is NULL. */
    private static MemoryTable table(String name, String key, int rows, int firstKey) {
        Schema schema = Schema.of(Column.nullable(key, Type.INT), Column.notNull(key + "id", Type.INT));
        MemoryTable.Builder table = MemoryTable.builder(name, schema).sortedBy(asc(key + "id"));
        IntStream.range(0, rows).forEach(i -> table.addRow(i % 7 == 0 ? null : (Object) (firstKey + i / 2), i));
        return table.build();
    }

    /** The same rows from a source that says nothing about them. */
    private static Plan silent(MemoryTable table) {
        return Plan.scan(new HostSource(table.schema(), table::splits));
    }

    private static String stored(Plan plan) {
        return plan.explain()
                .lines()
                .filter(line -> line.contains("scan"))
                .toList()
                .getLast();
    }

    private void assertSameAsUnplanned(BinaryOperator<Plan> join) {
        Plan plan = join.apply(Plan.scan(SMALL), Plan.scan(LARGE));
        Plan unplanned = join.apply(silent(SMALL), silent(LARGE));
        assertThat(plan.schema()).isEqualTo(unplanned.schema());
        Aggregate[] totals = plan.schema().names().stream()
                .flatMap(name -> Stream.of(count(name), sum(col(name).cast(Type.BIGINT))))
                .toArray(Aggregate[]::new);
        assertThat(checked.rows(plan.aggregate(totals), lanes(2)))
                .as(plan.explain())
                .isEqualTo(checked.rows(unplanned.aggregate(totals), lanes(2)));
    }

    @Test
    void everyKindGivesTheSameRows() {
        for (JoinKeys keys : List.of(
                on("a", "b"),
                JoinKeys.onNullSafe("a", "b"),
                on("a", "b").where(col("aid").plus(col("bid")).mod(3).eq(0)))) {
            assertSameAsUnplanned((a, b) -> a.join(b, keys));
            assertSameAsUnplanned((a, b) -> a.leftJoin(b, keys));
            assertSameAsUnplanned((a, b) -> a.rightJoin(b, keys));
            assertSameAsUnplanned((a, b) -> a.fullJoin(b, keys));
            assertSameAsUnplanned((a, b) -> a.semiJoin(b, keys));
            assertSameAsUnplanned((a, b) -> a.antiJoin(b, keys));
            assertSameAsUnplanned((a, b) -> a.rightSemiJoin(b, keys));
            assertSameAsUnplanned((a, b) -> a.rightAntiJoin(b, keys));
            assertSameAsUnplanned((a, b) -> a.existsJoin(b, keys, "m"));
        }
        assertSameAsUnplanned((a, b) -> a.notIn(b, on("a", "b")));
        assertSameAsUnplanned((a, b) -> a.markJoin(b, on("a", "b"), "m"));
    }

    @Test
    void keysOfOneNameGiveTheSameRows() {
        JoinKeys keys = on("a", "a");
        assertSameAsUnplanned((a, b) -> a.join(b.rename("b", "a"), keys));
        assertSameAsUnplanned((a, b) -> a.leftJoin(b.rename("b", "a"), keys));
        assertSameAsUnplanned((a, b) -> a.fullJoin(b.rename("b", "a"), keys));
        assertSameAsUnplanned((a, b) -> a.antiJoin(b.rename("b", "a"), keys));
    }

    @Test
    void aFarSmallerLeftInputIsStored() {
        Plan plan = Plan.scan(SMALL).fullJoin(Plan.scan(LARGE), on("a", "b"));
        assertThat(stored(plan)).contains("small");
        assertThat(checked.rows(plan.filter(col("aid").eq(1).and(col("bid").eq(1_000)))))
                .containsExactly(row(500, 1, 500, 1_000));
    }

    @Test
    void theSidesStayUnlessBothSizesAreKnown() {
        JoinKeys keys = on("a", "b");
        assertThat(stored(silent(SMALL).join(Plan.scan(LARGE), keys))).contains("large");
        assertThat(stored(Plan.scan(SMALL).fullJoin(silent(LARGE), keys))).doesNotContain("small");
        assertThat(stored(Plan.scan(SMALL)
                        .fullJoin(Plan.scan(LARGE).filter(col("bid").mod(100).eq(0)), keys)))
                .contains("large");
    }

    @Test
    void theSidesStayBelowAnExchangeThatKeepsTheLeftsOrder() {
        Plan plan = Plan.scan(SMALL)
                .join(Plan.scan(LARGE), JoinKeys.onNullSafe("aid", "bid"))
                .exchange(Exchange.gather().merging(List.of(asc("aid"))));
        assertThat(stored(plan)).contains("large");
        assertSequence(plan.select(col("bid").cast(Type.BIGINT).as("n")), NumberSource.rows(0, 300));
    }

    @Test
    void rightRowsOutsideTheLeftsBoundsAreNotStored() {
        Plan plan = Plan.scan(SMALL).rename("a", "key").join(Plan.scan(LARGE), on("key", "b"));
        assertThat(plan.explain()).contains("filter b >= 500 AND b <= 649");
    }

    @Test
    void boundsAreNotTakenForAComputedKeyNorWhereTheyLeaveMostRows() {
        Plan computed = Plan.scan(SMALL).select(col("a").plus(1_000).as("a"));
        assertThat(computed.join(Plan.scan(LARGE), on("a", "b")).explain()).doesNotContain("filter");
        Plan all = Plan.scan(LARGE).select(col("b").as("a"));
        assertThat(all.join(Plan.scan(LARGE), on("a", "b")).explain()).doesNotContain("filter");
    }
}
