package dev.anabranch.bench.tpch;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.lit;
import static dev.anabranch.function.Aggregates.*;
import static dev.anabranch.type.SortKey.asc;
import static dev.anabranch.type.SortKey.desc;

import dev.anabranch.Plan;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.expression.Expression;
import dev.anabranch.table.MemoryTable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * TPC-H queries as plans. The join order is written by hand, as a host's optimiser would supply it. Seed 0 gives the
 * specification's validation constants, and any other draws them from its ranges.
 */
public final class TpchQueries {
    private static final List<String> SEGMENTS =
            List.of("AUTOMOBILE", "BUILDING", "FURNITURE", "HOUSEHOLD", "MACHINERY");
    private static final Expression DISCOUNTED_PRICE = col("l_extendedprice").times(lit(1).minus(col("l_discount")));

    private final TpchData data;
    private final @Nullable SplittableRandom random;
    private final List<MemoryTable> scanned = new ArrayList<>();

    private TpchQueries(TpchData data, long seed) {
        this.data = data;
        random = seed == 0 ? null : new SplittableRandom(seed);
    }

    /** The queries by name. Each generates its tables when it is asked for. */
    public static Map<String, Supplier<Workload>> all(TpchData data, long seed) {
        Map<String, Supplier<Workload>> queries = new LinkedHashMap<>();
        queries.put("q1", () -> new TpchQueries(data, seed).q1());
        queries.put("q3", () -> new TpchQueries(data, seed).q3());
        queries.put("q6", () -> new TpchQueries(data, seed).q6());
        return queries;
    }

    private Workload q1() {
        int days = pick(90, 60, 120);
        Plan plan = scan("lineitem")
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
                        count().as("count_order"))
                .orderBy(asc("l_returnflag"), asc("l_linestatus"));
        String sql = QueryText.sql("q1", "'90'", "'" + days + "'");
        return new Workload("q1", plan, sql, scanned, List.of("l_returnflag", "l_linestatus"), false);
    }

    private Workload q3() {
        String segment = SEGMENTS.get(pick(1, 0, SEGMENTS.size() - 1));
        LocalDate date = LocalDate.of(1995, 3, pick(15, 1, 31));
        Plan customers = scan("customer").filter(col("c_mktsegment").eq(segment));
        Plan orders = scan("orders").filter(col("o_orderdate").lt(date)).join(customers, on("o_custkey", "c_custkey"));
        Plan plan = scan("lineitem")
                .filter(col("l_shipdate").gt(date))
                .join(orders, on("l_orderkey", "o_orderkey"))
                .groupBy("l_orderkey", "o_orderdate", "o_shippriority")
                .aggregate(sum(DISCOUNTED_PRICE).as("revenue"))
                .select("l_orderkey", "revenue", "o_orderdate", "o_shippriority")
                .orderBy(desc("revenue"), asc("o_orderdate"))
                .limit(10);
        String sql = QueryText.sql("q3", "BUILDING", segment, "1995-03-15", date.toString());
        return new Workload("q3", plan, sql, scanned, List.of("revenue", "o_orderdate"), true);
    }

    private Workload q6() {
        LocalDate start = LocalDate.of(pick(1994, 1993, 1997), 1, 1);
        int percent = pick(6, 2, 9);
        int quantity = pick(24, 24, 25);
        BigDecimal least = BigDecimal.valueOf(percent - 1L, 2);
        BigDecimal most = BigDecimal.valueOf(percent + 1L, 2);
        Plan plan = scan("lineitem")
                .filter(col("l_shipdate").ge(start).and(col("l_shipdate").lt(start.plusYears(1))))
                .filter(col("l_discount").between(least, most))
                .filter(col("l_quantity").lt(quantity))
                .aggregate(sum(col("l_extendedprice").times(col("l_discount"))).as("revenue"));
        String sql = QueryText.sql(
                "q6",
                "1994-01-01",
                start.toString(),
                "decimal '0.06' - decimal '0.01'",
                least.toString(),
                "decimal '0.06' + decimal '0.01'",
                most.toString(),
                "< 24",
                "< " + quantity);
        return new Workload("q6", plan, sql, scanned, List.of(), false);
    }

    private Plan scan(String table) {
        scanned.add(data.table(table));
        return Plan.scan(data.table(table));
    }

    private int pick(int validation, int least, int most) {
        return random == null ? validation : random.nextInt(least, most + 1);
    }
}
