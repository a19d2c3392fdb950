package dev.anabranch.calcite.planning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The shapes of plans. Their answers are checked against DuckDB's in the benchmark module. */
class OptimizerTest {
    private final Catalog shop = new Catalog()
            .table("sale", 1_000_000, "item=10000", "buyer=100000", "price=500", "n=10")
            .table("item", 10_000, "id=10000", "kind=100", "weight=50")
            .table("buyer", 100_000, "id=100000", "town=200", "age=80")
            .table("town", 200, "id=200", "zone=20");

    private void expect(String sql, String sketch) {
        assertThat(shop.sketch(sql)).as(sql).isEqualTo(sketch);
    }

    @Test
    void joinsAreOrderedWhateverTheOrderOfTheText() {
        for (String from : List.of("sale s, buyer b, town t", "town t, sale s, buyer b", "buyer b, town t, sale s")) {
            expect(
                    "SELECT price FROM " + from + " WHERE s.buyer = b.id AND b.town = t.id AND zone = 3",
                    "(sale INNER (buyer INNER town*))");
        }
    }

    @Test
    void theSmallerInputIsBuiltForEveryKindThatHasAMirror() {
        expect("SELECT * FROM item i LEFT JOIN sale s ON s.item = i.id", "(sale RIGHT item)");
        expect("SELECT * FROM item i RIGHT JOIN sale s ON s.item = i.id", "(sale LEFT item)");
        expect("SELECT * FROM item i FULL JOIN sale s ON s.item = i.id", "(sale FULL item)");
        expect("SELECT * FROM item WHERE id IN (SELECT item FROM sale)", "(sale RIGHT_SEMI item)");
        expect(
                "SELECT * FROM item i WHERE NOT EXISTS (SELECT 1 FROM sale WHERE item = i.id AND price > weight)",
                "(sale RIGHT_ANTI item)");
        expect("SELECT * FROM item WHERE id NOT IN (SELECT item FROM sale)", "(item NOT_IN sale)");
    }

    @Test
    void aSemiJoinGoesToTheTableThatItFilters() {
        expect(
                "SELECT price FROM sale s, item i WHERE s.item = i.id AND kind IN (SELECT zone FROM town WHERE id < 5)",
                "(sale INNER (item SEMI town*))");
    }

    @Test
    void conditionsReachBothSidesOfAKeyAndTheBranchesOfAnOr() {
        expect("SELECT price FROM sale s, item i WHERE s.item = i.id AND i.id = 7", "(sale* INNER item*)");
        expect(
                "SELECT price FROM sale s, item i WHERE (s.item = i.id AND kind = 1 AND n = 2) OR (s.item = i.id AND kind = 3 AND n = 4)",
                "(sale* INNER item*)");
    }

    @Test
    void conditionsPassGroupsUnionsAndWholePartitionsButNotLimits() {
        expect("SELECT * FROM (SELECT item, sum(price) FROM sale GROUP BY item) WHERE item = 1", "aggregate[sale*]");
        expect(
                "SELECT * FROM (SELECT item, sum(price) FROM sale GROUP BY ROLLUP (item)) WHERE item IS NULL",
                "aggregate[sale]*");
        expect("SELECT * FROM (SELECT id FROM item UNION SELECT id FROM town) WHERE id = 1", "union[item*, town*]");
        expect(
                "SELECT * FROM (SELECT n, item, rank() OVER (PARTITION BY n ORDER BY price) FROM sale) WHERE n = 1 AND item = 2",
                "window[sale*]*");
        expect("SELECT * FROM (SELECT * FROM item ORDER BY id LIMIT 5) WHERE kind = 1", "sort[item]*");
    }

    @Test
    void anOuterJoinWhosePaddingIsRejectedBecomesInner() {
        expect("SELECT * FROM sale s LEFT JOIN item i ON s.item = i.id WHERE kind = 1", "(sale INNER item*)");
        expect("SELECT * FROM sale s LEFT JOIN item i ON s.item = i.id WHERE kind IS NULL", "(sale LEFT item)*");
        expect("SELECT * FROM sale s FULL JOIN item i ON s.item = i.id WHERE kind = 1", "(sale RIGHT item*)");
    }

    @Test
    void aDivisionStaysBehindTheJoinThatMayGuardIt() {
        expect("SELECT * FROM sale s, item i WHERE s.item = i.id AND price / n > 2", "(sale INNER item)*");
        expect(
                "SELECT * FROM item i, LATERAL (SELECT * FROM sale WHERE item = i.id AND price / n > 2)",
                "(sale INNER item)*");
        expect("SELECT * FROM sale s, item i WHERE s.item = i.id AND price / 3 > 2", "(sale* INNER item)");
        expect(
                "SELECT * FROM sale s, town t, item i WHERE price / n = i.id AND kind = t.id",
                "(sale INNER (item INNER town))");
    }

    @Test
    void aCorrelatedAggregateIsComputedOnlyForTheKeysWanted() {
        expect(
                "SELECT (SELECT max(price) FROM sale WHERE item = i.id) FROM item i WHERE kind = 1",
                "(item* LEFT aggregate[(sale SEMI &)])");
        expect("SELECT (SELECT max(price) FROM sale WHERE item = i.id) FROM item i", "(item LEFT aggregate[sale])");
    }

    @Test
    void aTableThatIsComparedWithItsOwnAggregateIsReadOnce() {
        assertThat(
                        shop.sketch(
                                "SELECT sum(price) FROM sale s, item i WHERE s.item = i.id AND kind = 1 AND n < (SELECT avg(n) FROM sale WHERE item = i.id)"))
                .containsOnlyOnce("sale");
    }

    @Test
    void detailsOfAGroupAreJoinedAfterGrouping() {
        String query =
                "SELECT %s, age, zone, sum(price) FROM sale s, buyer b, town t WHERE s.buyer = b.id AND b.town = t.id GROUP BY %1$s, age, zone";
        assertThat(shop.sketch(query.formatted("b.id"))).contains("aggregate[sale]");
        assertThat(shop.sketch(query.formatted("n"))).startsWith("aggregate[(");
    }

    @Test
    void aRepeatedSubPlanIsSharedUnlessItIsCheaperToRepeat() {
        expect(
                "WITH v AS (SELECT item, sum(price) AS total FROM sale GROUP BY item) SELECT item FROM v WHERE total = (SELECT max(total) FROM v)",
                "(aggregate[sale] INNER aggregate[&])");
        expect(
                "SELECT item FROM sale WHERE n <> 1 UNION ALL SELECT price FROM sale WHERE n <> 1",
                "union[sale*, sale*]");
        String random = "SELECT item FROM sale WHERE n = 1 AND price = 1 AND rand() < 0.5";
        expect(random + " UNION ALL " + random, "union[sale*, sale*]");
    }

    @Test
    void outerRowsThatALimitPicksAreComputedOnce() {
        assertThat(
                        shop.sketch(
                                "SELECT (SELECT count(*) FROM town WHERE zone < i.kind) FROM (SELECT * FROM item LIMIT 5000) i"))
                .containsOnlyOnce("item");
    }

    @ParameterizedTest
    @ValueSource(strings = {"chain", "star", "clique"})
    void aWideJoinWithoutStatisticsCrossesNothing(String shape) {
        int tables = 70;
        Catalog unknown = new Catalog();
        IntStream.range(0, tables).forEach(i -> unknown.table("t" + i, -1, "a", "b"));
        String from =
                IntStream.range(0, tables).mapToObj(i -> "t" + i * 37 % tables).collect(Collectors.joining(", "));
        String where = IntStream.range(1, tables)
                .mapToObj(i -> "t" + i + ".a = "
                        + switch (shape) {
                            case "chain" -> "t" + (i - 1) + ".b";
                            case "star" -> "t0.b + " + i;
                            default -> "t" + (i - 1) + ".a";
                        })
                .collect(Collectors.joining(" AND "));

        String sketch = unknown.sketch("SELECT t0.a FROM " + from + " WHERE " + where);

        assertThat(sketch).doesNotContain("loop");
        assertThat(sketch.split(" INNER ", 0)).hasSize(tables);
    }

    @Test
    void withRowCountsAloneAJoinIsTakenToFollowAForeignKey() {
        Catalog counted = new Catalog()
                .table("big", 1_000_000, "x", "y")
                .table("middle", 10_000, "id", "z")
                .table("small", 10, "id", "w");
        assertThat(counted.sketch("SELECT y FROM small s, big b, middle m WHERE x = m.id AND z = s.id AND w = 1"))
                .isEqualTo("(big INNER (middle INNER small*))");
    }

    @Test
    void stackedViewsDoNotMultiplyTheirExpressions() {
        String view = "SELECT id, zone FROM town";
        for (int level = 0; level < 11; level++) {
            view = "SELECT t.id, v.zone + v.zone AS zone FROM (" + view + ") v JOIN town t ON v.id = t.id";
        }
        String plan = RelOptUtil.toString(shop.plan("SELECT * FROM (" + view + ") WHERE zone = 0"));
        assertThat(plan.chars().filter(each -> each == '+').count()).isLessThan(200);
    }

    @Test
    void thePlanHasTheRowTypeOfTheQuery() {
        String sql =
                "SELECT i.id, (SELECT count(*) FROM sale WHERE item = i.id) AS sold, EXISTS (SELECT 1 FROM town) AS e, 1 FROM item i";
        assertThat(shop.plan(sql).getRowType().getFullTypeString())
                .isEqualTo(shop.convert(sql).getRowType().getFullTypeString());
    }

    @Test
    void whatCannotBeDecorrelatedIsRefusedWithItsReason() {
        assertThatThrownBy(() -> shop.plan(
                        "SELECT * FROM item i WHERE EXISTS (SELECT 1 FROM sale WHERE item = i.id GROUP BY ROLLUP (n))"))
                .isInstanceOf(Optimizer.Unsupported.class)
                .hasMessageContaining("empty grouping set");
    }
}
