package dev.anabranch.bench.tpch;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.bench.tpch.Draft.DISCOUNTED_PRICE;
import static dev.anabranch.bench.tpch.Draft.WORDS;
import static dev.anabranch.bench.tpch.Draft.during;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.decimal;
import static dev.anabranch.expression.Expressions.substring;
import static dev.anabranch.expression.Expressions.when;
import static dev.anabranch.function.Aggregates.avg;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.max;
import static dev.anabranch.function.Aggregates.sum;
import static dev.anabranch.type.SortKey.asc;
import static dev.anabranch.type.SortKey.desc;

import dev.anabranch.JoinKeys;
import dev.anabranch.Plan;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.expression.Expression;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** TPC-H queries 12 to 22. */
final class LastQueries {
    static final List<Function<Draft, Workload>> ALL = List.of(
            LastQueries::q12,
            LastQueries::q13,
            LastQueries::q14,
            LastQueries::q15,
            LastQueries::q16,
            LastQueries::q17,
            LastQueries::q18,
            LastQueries::q19,
            LastQueries::q20,
            LastQueries::q21,
            LastQueries::q22);

    private LastQueries() {}

    private static Workload q12(Draft q) {
        Plan late = q.scan("lineitem")
                .filter(col("l_shipmode")
                        .in(q.words(
                                List.of("MAIL", "SHIP"), WORDS.getShipModes().getValues())))
                .filter(col("l_commitdate").lt(col("l_receiptdate")))
                .filter(col("l_shipdate").lt(col("l_commitdate")))
                .filter(during("l_receiptdate", q.year("1994-01-01"), 12));
        Expression isHigh = col("o_orderpriority").in("1-URGENT", "2-HIGH");
        Plan counts = q.scan("orders")
                .join(late, on("o_orderkey", "l_orderkey"))
                .groupBy("l_shipmode")
                .aggregate(
                        count().filter(isHigh).as("high_line_count"),
                        count().filter(isHigh.not()).as("low_line_count"));
        return q.ordered(counts, asc("l_shipmode"));
    }

    private static Workload q13(Draft q) {
        String pattern = "%" + q.word("special", List.of("special", "pending", "unusual", "express")) + "%"
                + q.word("requests", List.of("packages", "requests", "accounts", "deposits")) + "%";
        Plan distribution = q.scan("orders")
                .filter(col("o_comment").notLike(pattern))
                .rightJoin(q.scan("customer"), on("o_custkey", "c_custkey"))
                .groupBy("c_custkey")
                .aggregate(count("o_orderkey").as("c_count"))
                .groupBy("c_count")
                .aggregate(count().as("custdist"));
        return q.ordered(distribution, desc("custdist"), desc("c_count"));
    }

    private static Workload q14(Draft q) {
        return q.unordered(q.scan("lineitem")
                .filter(during("l_shipdate", q.date("1995-09-01", "1993-01-01", 60, 1), 1))
                .join(
                        q.scan("part").withColumn("is_promoted", col("p_type").like("PROMO%")),
                        on("l_partkey", "p_partkey"))
                .aggregate(
                        sum(when(col("is_promoted"), DISCOUNTED_PRICE).otherwise(0))
                                .as("promoted"),
                        sum(DISCOUNTED_PRICE).as("all"))
                .select(decimal("100.00")
                        .times(col("promoted"))
                        .dividedBy(col("all"))
                        .as("promo_revenue")));
    }

    private static Workload q15(Draft q) {
        q.edit("CREATE OR REPLACE VIEW revenue AS", "WITH revenue AS (");
        q.edit("l_suppkey;", "l_suppkey)");
        Plan revenue = q.scan("lineitem")
                .filter(during("l_shipdate", q.date("1996-01-01", "1993-01-01", 58, 1), 3))
                .groupBy("l_suppkey")
                .aggregate(sum(DISCOUNTED_PRICE).as("total_revenue"));
        Plan best = revenue.join(revenue.aggregate(max("total_revenue").as("most")), on("total_revenue", "most"));
        Plan suppliers = q.scan("supplier").join(best, on("s_suppkey", "l_suppkey"));
        return q.ordered(
                suppliers.select("s_suppkey", "s_name", "s_address", "s_phone", "total_revenue"), asc("s_suppkey"));
    }

    private static Workload q16(Draft q) {
        List<String> kinds = WORDS.getPartTypes().getValues().stream()
                .map(type -> type.substring(0, type.lastIndexOf(' ')))
                .distinct()
                .toList();
        List<Integer> sizes = q.some(
                List.of(49, 14, 23, 45, 19, 3, 36, 9),
                IntStream.rangeClosed(1, 50).boxed().toList());
        q.edit(
                "49, 14, 23, 45, 19, 3, 36, 9",
                sizes.stream().map(Object::toString).collect(Collectors.joining(", ")));
        Plan parts = q.scan("part")
                .filter(col("p_brand").ne(q.brand("Brand#45")))
                .filter(col("p_type").notLike(q.word("MEDIUM POLISHED", kinds) + "%"))
                .filter(col("p_size").in(sizes));
        Plan counts = q.scan("partsupp")
                .join(parts, on("ps_partkey", "p_partkey"))
                .notIn(
                        q.scan("supplier").filter(col("s_comment").like("%Customer%Complaints%")),
                        on("ps_suppkey", "s_suppkey"))
                .groupBy("p_brand", "p_type", "p_size")
                .aggregate(count("ps_suppkey").distinct().as("supplier_cnt"));
        return q.ordered(counts, desc("supplier_cnt"), asc("p_brand"), asc("p_type"), asc("p_size"));
    }

    private static Workload q17(Draft q) {
        Plan parts = q.scan("part")
                .filter(col("p_brand")
                        .eq(q.brand("Brand#23"))
                        .and(col("p_container").eq(q.word("MED BOX", WORDS.getPartContainers()))));
        Plan items = q.scan("lineitem").join(parts, on("l_partkey", "p_partkey"));
        return q.unordered(items.join(
                        items.groupBy("l_partkey").aggregate(avg("l_quantity").as("usual")),
                        on("l_partkey", "l_partkey"))
                .filter(col("l_quantity").lt(decimal("0.2").times(col("usual"))))
                .aggregate(sum("l_extendedprice").as("total"))
                .select(col("total").dividedBy(7).as("avg_yearly")));
    }

    private static Workload q18(Draft q) {
        int quantity = q.number(300, 312, 315);
        q.edit("300", quantity);
        Plan large = q.scan("lineitem")
                .groupBy("l_orderkey")
                .aggregate(sum("l_quantity").as("quantity"))
                .filter(col("quantity").gt(quantity));
        Plan customers = q.scan("customer")
                .join(q.scan("orders").join(large, on("o_orderkey", "l_orderkey")), on("c_custkey", "o_custkey"))
                .select("c_name", "c_custkey", "o_orderkey", "o_orderdate", "o_totalprice", "quantity");
        return q.first(100, customers, desc("o_totalprice"), asc("o_orderdate"));
    }

    private static Workload q19(Draft q) {
        List<Expression> parts = List.of(
                partOf(q.brand("Brand#12"), 5, "SM CASE", "SM BOX", "SM PACK", "SM PKG"),
                partOf(q.brand("Brand#23"), 10, "MED BAG", "MED BOX", "MED PKG", "MED PACK"),
                partOf(q.brand("Brand#34"), 15, "LG CASE", "LG BOX", "LG PACK", "LG PKG"));
        Expression wanted = parts.get(0)
                .and(quantityFrom(q, 1, 10))
                .or(parts.get(1).and(quantityFrom(q, 10, 20)))
                .or(parts.get(2).and(quantityFrom(q, 20, 30)));
        return q.unordered(q.scan("lineitem")
                .filter(col("l_shipmode")
                        .in("AIR", "AIR REG")
                        .and(col("l_shipinstruct").eq("DELIVER IN PERSON")))
                .join(
                        q.scan("part").filter(parts.get(0).or(parts.get(1)).or(parts.get(2))),
                        on("l_partkey", "p_partkey"))
                .filter(wanted)
                .aggregate(sum(DISCOUNTED_PRICE).as("revenue")));
    }

    private static Expression partOf(String brand, int largest, String... containers) {
        return col("p_brand")
                .eq(brand)
                .and(col("p_container").in(List.of(containers)))
                .and(col("p_size").between(1, largest));
    }

    private static Expression quantityFrom(Draft q, int least, int most) {
        int quantity = q.number(least, least, most);
        IntFunction<String> text = from -> "l_quantity >= " + from + " AND l_quantity <= " + from + " + 10";
        q.edit(text.apply(least), text.apply(quantity));
        return col("l_quantity").between(quantity, quantity + 10);
    }

    private static Workload q20(Draft q) {
        Plan parts = q.scan("part").filter(col("p_name").like(q.word("forest", WORDS.getPartColors()) + "%"));
        Plan shipped = q.scan("lineitem")
                .filter(during("l_shipdate", q.year("1994-01-01"), 12))
                .semiJoin(parts, on("l_partkey", "p_partkey"))
                .groupBy("l_partkey", "l_suppkey")
                .aggregate(sum("l_quantity").as("shipped"));
        Plan surplus = q.scan("partsupp")
                .semiJoin(parts, on("ps_partkey", "p_partkey"))
                .join(shipped, on("ps_partkey", "l_partkey").and("ps_suppkey", "l_suppkey"))
                .filter(col("ps_availqty").gt(decimal("0.5").times(col("shipped"))));
        Plan suppliers = q.scan("supplier")
                .join(q.nation(q.word("CANADA", WORDS.getNations())), on("s_nationkey", "n_nationkey"))
                .semiJoin(surplus, on("s_suppkey", "ps_suppkey"));
        return q.ordered(suppliers.select("s_name", "s_address"), asc("s_name"));
    }

    private static Workload q21(Draft q) {
        Plan suppliers = q.scan("supplier")
                .join(q.nation(q.word("SAUDI ARABIA", WORDS.getNations())), on("s_nationkey", "n_nationkey"));
        Expression isLate = col("l_receiptdate").gt(col("l_commitdate"));
        Plan late = q.scan("lineitem")
                .filter(isLate)
                .join(suppliers, on("l_suppkey", "s_suppkey"))
                .select(col("l_orderkey").as("late_order"), col("s_suppkey"), col("s_name"));
        Plan waited = q.scan("orders").filter(col("o_orderstatus").eq("F")).join(late, on("o_orderkey", "late_order"));
        JoinKeys fromAnother =
                on("l_orderkey", "o_orderkey").where(col("l_suppkey").ne(col("s_suppkey")));
        Plan onlyLate = q.scan("lineitem").filter(isLate).rightAntiJoin(waited, fromAnother);
        Plan counts = q.scan("lineitem")
                .rightSemiJoin(onlyLate, fromAnother)
                .groupBy("s_name")
                .aggregate(count().as("numwait"));
        return q.first(100, counts, desc("numwait"), asc("s_name"));
    }

    private static Workload q22(Draft q) {
        List<String> validation = List.of("13", "31", "23", "29", "30", "18", "17");
        List<String> codes = q.words(
                validation, IntStream.range(10, 35).mapToObj(String::valueOf).toList());
        Plan customers = q.scan("customer")
                .withColumn("cntrycode", substring(col("c_phone"), 1, 2))
                .filter(col("cntrycode").in(codes));
        Plan rich = customers
                .withScalar(customers
                        .filter(col("c_acctbal").gt(0))
                        .aggregate(avg("c_acctbal").as("usual")))
                .filter(col("c_acctbal").gt(col("usual")));
        Plan idle = q.scan("orders")
                .rightAntiJoin(rich, on("o_custkey", "c_custkey"))
                .groupBy("cntrycode")
                .aggregate(count().as("numcust"), sum("c_acctbal").as("totacctbal"));
        return q.ordered(idle, asc("cntrycode"));
    }
}
