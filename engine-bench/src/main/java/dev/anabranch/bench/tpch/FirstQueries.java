package dev.anabranch.bench.tpch;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.bench.tpch.Draft.DISCOUNTED_PRICE;
import static dev.anabranch.bench.tpch.Draft.WORDS;
import static dev.anabranch.bench.tpch.Draft.during;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.lit;
import static dev.anabranch.expression.Expressions.when;
import static dev.anabranch.expression.Expressions.year;
import static dev.anabranch.function.Aggregates.avg;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.min;
import static dev.anabranch.function.Aggregates.sum;
import static dev.anabranch.type.SortKey.asc;
import static dev.anabranch.type.SortKey.desc;

import dev.anabranch.Plan;
import dev.anabranch.bench.harness.Workload;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Function;

/** TPC-H queries 1 to 11. */
final class FirstQueries {
    static final List<Function<Draft, Workload>> ALL = List.of(
            FirstQueries::q1,
            FirstQueries::q2,
            FirstQueries::q3,
            FirstQueries::q4,
            FirstQueries::q5,
            FirstQueries::q6,
            FirstQueries::q7,
            FirstQueries::q8,
            FirstQueries::q9,
            FirstQueries::q10,
            FirstQueries::q11);

    private static final LocalDate START_OF_1995 = LocalDate.of(1995, 1, 1);

    private FirstQueries() {}

    private static Workload q1(Draft q) {
        int days = q.number(90, 60, 120);
        q.edit("'90'", "'" + days + "'");
        Plan summary = q.scan("lineitem")
                .filter(col("l_shipdate").le(LocalDate.of(1998, 12, 1).minusDays(days)))
                .groupBy("l_returnflag", "l_linestatus")
                .aggregate(
                        sum("l_quantity").as("sum_qty"),
                        sum("l_extendedprice").as("sum_base_price"),
                        sum(DISCOUNTED_PRICE).as("sum_disc_price"),
                        sum(DISCOUNTED_PRICE.times(lit(1).plus(col("l_tax")))).as("sum_charge"),
                        avg("l_quantity").as("avg_qty"),
                        avg("l_extendedprice").as("avg_price"),
                        avg("l_discount").as("avg_disc"),
                        count().as("count_order"));
        return q.ordered(summary, asc("l_returnflag"), asc("l_linestatus"));
    }

    private static Workload q2(Draft q) {
        int size = q.number(15, 1, 50);
        q.edit("= 15", "= " + size);
        String metal = q.word("BRASS", List.of("TIN", "NICKEL", "BRASS", "STEEL", "COPPER"));
        Plan suppliers = q.scan("supplier")
                .join(q.nationsOf(q.word("EUROPE", WORDS.getRegions())), on("s_nationkey", "n_nationkey"));
        Plan parts =
                q.scan("part").filter(col("p_size").eq(size).and(col("p_type").like("%" + metal)));
        Plan offers = q.scan("partsupp")
                .join(parts, on("ps_partkey", "p_partkey"))
                .join(suppliers, on("ps_suppkey", "s_suppkey"));
        Plan lowest = offers.groupBy("p_partkey").aggregate(min("ps_supplycost").as("lowest"));
        Plan best = offers.join(lowest, on("p_partkey", "p_partkey").and("ps_supplycost", "lowest"))
                .select("s_acctbal", "s_name", "n_name", "p_partkey", "p_mfgr", "s_address", "s_phone", "s_comment");
        return q.first(100, best, desc("s_acctbal"), asc("n_name"), asc("s_name"), asc("p_partkey"));
    }

    private static Workload q3(Draft q) {
        LocalDate date = LocalDate.of(1995, 3, q.number(15, 1, 31));
        q.edit("1995-03-15", date);
        Plan customers =
                q.scan("customer").filter(col("c_mktsegment").eq(q.word("BUILDING", WORDS.getMarketSegments())));
        Plan orders =
                q.scan("orders").filter(col("o_orderdate").lt(date)).join(customers, on("o_custkey", "c_custkey"));
        Plan unshipped = q.scan("lineitem")
                .filter(col("l_shipdate").gt(date))
                .join(orders, on("l_orderkey", "o_orderkey"))
                .groupBy("l_orderkey", "o_orderdate", "o_shippriority")
                .aggregate(sum(DISCOUNTED_PRICE).as("revenue"))
                .select("l_orderkey", "revenue", "o_orderdate", "o_shippriority");
        return q.first(10, unshipped, desc("revenue"), asc("o_orderdate"));
    }

    private static Workload q4(Draft q) {
        Plan orders = q.scan("orders").filter(during("o_orderdate", q.date("1993-07-01", "1993-01-01", 58, 1), 3));
        Plan late = q.scan("lineitem")
                .filter(col("l_commitdate").lt(col("l_receiptdate")))
                .rightSemiJoin(orders, on("l_orderkey", "o_orderkey"))
                .groupBy("o_orderpriority")
                .aggregate(count().as("order_count"));
        return q.ordered(late, asc("o_orderpriority"));
    }

    private static Workload q5(Draft q) {
        Plan customers = q.scan("customer")
                .join(q.nationsOf(q.word("ASIA", WORDS.getRegions())), on("c_nationkey", "n_nationkey"));
        Plan orders = q.scan("orders")
                .filter(during("o_orderdate", q.year("1994-01-01"), 12))
                .join(customers, on("o_custkey", "c_custkey"));
        Plan local = q.scan("lineitem")
                .join(orders, on("l_orderkey", "o_orderkey"))
                .join(q.scan("supplier"), on("l_suppkey", "s_suppkey").and("c_nationkey", "s_nationkey"))
                .groupBy("n_name")
                .aggregate(sum(DISCOUNTED_PRICE).as("revenue"));
        return q.ordered(local, desc("revenue"));
    }

    private static Workload q6(Draft q) {
        int percent = q.number(6, 2, 9);
        int quantity = q.number(24, 24, 25);
        BigDecimal least = BigDecimal.valueOf(percent - 1L, 2);
        BigDecimal most = BigDecimal.valueOf(percent + 1L, 2);
        q.edit("decimal '0.06' - decimal '0.01'", least);
        q.edit("decimal '0.06' + decimal '0.01'", most);
        q.edit("< 24", "< " + quantity);
        return q.unordered(q.scan("lineitem")
                .filter(during("l_shipdate", q.year("1994-01-01"), 12))
                .filter(col("l_discount").between(least, most))
                .filter(col("l_quantity").lt(quantity))
                .aggregate(sum(col("l_extendedprice").times(col("l_discount"))).as("revenue")));
    }

    private static Workload q7(Draft q) {
        Plan nations = q.scan("nation")
                .filter(col("n_name")
                        .in(q.words(
                                List.of("FRANCE", "GERMANY"), WORDS.getNations().getValues())));
        Plan suppliers = q.scan("supplier")
                .join(nations, on("s_nationkey", "n_nationkey"))
                .select(col("s_suppkey"), col("n_name").as("supp_nation"));
        Plan customers = q.scan("customer")
                .join(nations, on("c_nationkey", "n_nationkey"))
                .select(col("c_custkey"), col("n_name").as("cust_nation"));
        Plan orders = q.scan("orders").join(customers, on("o_custkey", "c_custkey"));
        Plan volume = q.scan("lineitem")
                .filter(during("l_shipdate", START_OF_1995, 24))
                .join(suppliers, on("l_suppkey", "s_suppkey"))
                .join(orders, on("l_orderkey", "o_orderkey"))
                .filter(col("supp_nation").ne(col("cust_nation")))
                .withColumn("l_year", year(col("l_shipdate")))
                .groupBy("supp_nation", "cust_nation", "l_year")
                .aggregate(sum(DISCOUNTED_PRICE).as("revenue"));
        return q.ordered(volume, asc("supp_nation"), asc("cust_nation"), asc("l_year"));
    }

    private static Workload q8(Draft q) {
        String nation = q.word("BRAZIL", WORDS.getNations());
        // A nation's weight is its region's key.
        String region = WORDS.getRegions()
                .getValue(WORDS.getNations()
                        .getWeight(WORDS.getNations().getValues().indexOf(nation)));
        q.edit("AMERICA", region);
        Plan parts = q.scan("part").filter(col("p_type").eq(q.word("ECONOMY ANODIZED STEEL", WORDS.getPartTypes())));
        Plan items = q.scan("lineitem").join(parts, on("l_partkey", "p_partkey"));
        Plan customers = q.scan("customer")
                .join(q.nationsOf(region), on("c_nationkey", "n_nationkey"))
                .select("c_custkey");
        Plan share = q.scan("orders")
                .filter(during("o_orderdate", START_OF_1995, 24))
                .join(items, on("o_orderkey", "l_orderkey"))
                .join(customers, on("o_custkey", "c_custkey"))
                .join(q.scan("supplier"), on("l_suppkey", "s_suppkey"))
                .join(q.scan("nation"), on("s_nationkey", "n_nationkey"))
                .withColumn("o_year", year(col("o_orderdate")))
                .groupBy("o_year")
                .aggregate(
                        sum(when(col("n_name").eq(nation), DISCOUNTED_PRICE).otherwise(0))
                                .as("own"),
                        sum(DISCOUNTED_PRICE).as("all"))
                .select(col("o_year"), col("own").dividedBy(col("all")).as("mkt_share"));
        return q.ordered(share, asc("o_year"));
    }

    private static Workload q9(Draft q) {
        Plan parts = q.scan("part")
                .filter(col("p_name").like("%" + q.word("green", WORDS.getPartColors()) + "%"))
                .select("p_partkey");
        Plan offers = q.scan("partsupp")
                .join(parts, on("ps_partkey", "p_partkey"))
                .join(q.scan("supplier"), on("ps_suppkey", "s_suppkey"));
        Plan items = q.scan("lineitem")
                .join(parts, on("l_partkey", "p_partkey"))
                .join(
                        offers.select("ps_partkey", "ps_suppkey", "ps_supplycost", "s_nationkey"),
                        on("l_partkey", "ps_partkey").and("l_suppkey", "ps_suppkey"))
                .withColumn(
                        "amount", DISCOUNTED_PRICE.minus(col("ps_supplycost").times(col("l_quantity"))));
        Plan profit = q.scan("orders")
                .join(items, on("o_orderkey", "l_orderkey"))
                .withColumn("o_year", year(col("o_orderdate")))
                .groupBy("s_nationkey", "o_year")
                .aggregate(sum("amount").as("sum_profit"))
                .join(q.scan("nation"), on("s_nationkey", "n_nationkey"))
                .select(col("n_name").as("nation"), col("o_year"), col("sum_profit"));
        return q.ordered(profit, asc("nation"), desc("o_year"));
    }

    private static Workload q10(Draft q) {
        Plan orders = q.scan("orders").filter(during("o_orderdate", q.date("1993-10-01", "1993-02-01", 24, 1), 3));
        Plan lost = q.scan("lineitem")
                .filter(col("l_returnflag").eq("R"))
                .join(orders, on("l_orderkey", "o_orderkey"))
                .groupBy("o_custkey")
                .aggregate(sum(DISCOUNTED_PRICE).as("revenue"));
        Plan customers = q.scan("customer")
                .join(lost, on("c_custkey", "o_custkey"))
                .join(q.scan("nation"), on("c_nationkey", "n_nationkey"))
                .select("c_custkey", "c_name", "revenue", "c_acctbal", "n_name", "c_address", "c_phone", "c_comment");
        return q.first(20, customers, desc("revenue"));
    }

    private static Workload q11(Draft q) {
        BigDecimal fraction =
                BigDecimal.valueOf(0.0001 / Math.max(1, q.scale())).round(new MathContext(3));
        q.edit("0.0001", fraction.toPlainString());
        Plan suppliers = q.scan("supplier")
                .join(q.nation(q.word("GERMANY", WORDS.getNations())), on("s_nationkey", "n_nationkey"));
        Plan stock = q.scan("partsupp")
                .join(suppliers, on("ps_suppkey", "s_suppkey"))
                .groupBy("ps_partkey")
                .aggregate(sum(col("ps_supplycost").times(col("ps_availqty"))).as("value"));
        Plan important = stock.withScalar(stock.aggregate(sum("value").as("total")))
                .filter(col("value").gt(col("total").times(fraction)))
                .select("ps_partkey", "value");
        return q.ordered(important, desc("value"));
    }
}
