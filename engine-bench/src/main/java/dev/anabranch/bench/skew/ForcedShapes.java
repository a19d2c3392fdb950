package dev.anabranch.bench.skew;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.function.Aggregates.max;
import static dev.anabranch.function.Aggregates.sum;
import static dev.anabranch.type.SortKey.asc;

import dev.anabranch.Plan;
import dev.anabranch.QueryOptions;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.exchange.Exchange;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;

/**
 * Two queries in the shape that deadlocks a merge: both inputs through order-preserving hash repartitions into merge
 * joins, then a merging gather. A run of one key fills one lane's channels while the gather waits for another lane.
 */
public final class ForcedShapes {
    public static final int JOIN_LANES = 4;

    /** Sends all overflow to worktables. */
    public static QueryOptions withoutAllowance(QueryOptions options) {
        return options.withOverflowAllowance(0);
    }

    private ForcedShapes() {}

    public static Map<String, Supplier<Workload>> all(SkewData data) {
        Map<String, Supplier<Workload>> shapes = new LinkedHashMap<>();
        shapes.put("ordered-export", () -> orderedExport(data, JOIN_LANES));
        shapes.put("hot-key-merge", () -> hotKeyMerge(data, (left, right) -> numberedJoin(left, right, JOIN_LANES)));
        return shapes;
    }

    public static Workload orderedExport(SkewData data, int joinLanes) {
        return orderedExport(data, (left, right) -> numberedJoin(left, right, joinLanes));
    }

    /** Wide rows, joined and numbered in the given way. */
    static Workload orderedExport(SkewData data, BinaryOperator<Plan> numberedJoin) {
        Plan customers = Plan.scan(data.customers()).rename("notes", "customer_notes");
        Plan plan = numberedJoin
                .apply(Plan.scan(data.orders()), customers)
                .aggregate(
                        max("n").as("last"),
                        max("notes").as("notes"),
                        max("customer_notes").as("customer_notes"));
        String sql = """
                SELECT max(n), max(notes), max(customer_notes)
                FROM (SELECT row_number() OVER (ORDER BY cid) AS n, o.notes, c.notes AS customer_notes
                      FROM orders o JOIN customers c USING (cid))""";
        return new Workload("ordered-export", plan, sql, List.of(data.orders(), data.customers()), List.of(), false);
    }

    /** One key with most of the rows. */
    static Workload hotKeyMerge(SkewData data, BinaryOperator<Plan> numberedJoin) {
        Plan plan = numberedJoin
                .apply(Plan.scan(data.ledger()), Plan.scan(data.customers()))
                .aggregate(max("n").as("last"), sum("amount").as("amount"));
        String sql = """
                SELECT max(n), sum(amount)
                FROM (SELECT row_number() OVER (ORDER BY cid) AS n, amount FROM ledger JOIN customers USING (cid))""";
        return new Workload("hot-key-merge", plan, sql, List.of(data.ledger(), data.customers()), List.of(), false);
    }

    /** The rows of the join on {@code cid}, numbered as {@code n} in the order of that key. */
    public static Plan numberedJoin(Plan left, Plan right, int joinLanes) {
        Exchange byCustomer = Exchange.hash(joinLanes, "cid").merging(asc("cid"));
        return left.exchange(byCustomer)
                .mergeJoin(right.exchange(byCustomer), on("cid", "cid"))
                .exchange(Exchange.gather().merging(asc("cid")))
                .numberRows("n", asc("cid"));
    }
}
