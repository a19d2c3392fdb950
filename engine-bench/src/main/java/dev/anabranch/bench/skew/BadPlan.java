package dev.anabranch.bench.skew;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.sum;
import static dev.anabranch.type.SortKey.asc;

import dev.anabranch.Plan;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.type.SortKey;
import java.util.List;
import java.util.Objects;

/**
 * A query of the skew suite in a shape, forced by hand, that parallel optimisers are known to choose.
 *
 * @param query the same query as the engine plans it
 * @param fault what is wrong, in words that follow the query's name
 */
public record BadPlan(Workload query, String fault, Plan plan) {
    public static List<BadPlan> all(SkewData data) {
        return List.of(mergingExchanges(data), serialInnerScan(data), wholeKeyValues(data));
    }

    private static Workload query(SkewData data, String name) {
        return Objects.requireNonNull(SkewQueries.all(data).get(name)).get();
    }

    /** Runs of one customer fill one lane's channels while the merge waits for another lane. */
    public static BadPlan mergingExchanges(SkewData data) {
        return new BadPlan(
                query(data, "ordered-export"),
                "with merging exchanges",
                ForcedShapes.orderedExport(data, ForcedShapes.JOIN_LANES).plan());
    }

    /** One lane reads every post, and its few matches trickle to the lanes above. */
    public static BadPlan serialInnerScan(SkewData data) {
        Plan editors = Plan.scan(data.postTypes())
                .filter(col("name").eq(SkewData.RARE_POST_TYPE))
                .select("id")
                .join(Plan.scan(new OneCursor(data.posts())), on(col("type").eq(col("id"))))
                .select("editor")
                .exchange(Exchange.hash(Exchange.ANY_LANES, "editor"));
        Plan plan = Plan.scan(data.users()).join(editors, on("name", "editor")).aggregate(count());
        return new BadPlan(query(data, "few-outer-rows"), "with a serial inner scan", plan);
    }

    /** Each value of the first key goes to one lane, and one value has 97% of the rows. */
    public static BadPlan wholeKeyValues(SkewData data) {
        SortKey[] keys = {asc("promo"), asc("amount")};
        Plan plan = Plan.scan(data.sales())
                .exchange(Exchange.range(Exchange.ANY_LANES, asc("promo")))
                .sortEachLane(keys)
                .exchange(Exchange.gather().merging(keys))
                .numberRows("n", keys)
                .filter(col("n").gt(1))
                .aggregate(count(), sum("amount"));
        return new BadPlan(query(data, "skewed-sort"), "with whole key values given to lanes", plan);
    }
}
