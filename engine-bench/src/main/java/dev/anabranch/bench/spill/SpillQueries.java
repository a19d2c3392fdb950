package dev.anabranch.bench.spill;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.max;
import static dev.anabranch.function.Aggregates.sum;

import dev.anabranch.Plan;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.bench.skew.SkewData;
import dev.anabranch.bench.skew.SkewQueries;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Four queries of the skew suite and a join, each of which holds about all rows of a large table. */
final class SpillQueries {
    private static final List<String> FROM_SKEW_SUITE =
            List.of("random-sort", "text-sort", "many-groups", "skewed-window");

    private SpillQueries() {}

    /** The queries by name. Each generates its tables when it is asked for. */
    static Map<String, Supplier<Workload>> all(SkewData data) {
        Map<String, Supplier<Workload>> queries = new LinkedHashMap<>(SkewQueries.all(data));
        queries.keySet().retainAll(FROM_SKEW_SUITE);
        queries.put("self-join", () -> selfJoin(data));
        return queries;
    }

    private static Workload selfJoin(SkewData data) {
        Plan plan = Plan.scan(data.sales())
                .select("id", "amount")
                .join(Plan.scan(data.sales()).select("id", "rnd"), on("id", "id"))
                .aggregate(count(), sum("amount"), max("rnd"));
        String sql = "SELECT count(*), sum(a.amount), max(b.rnd) FROM sales a JOIN sales b ON a.id = b.id";
        return new Workload("self-join", plan, sql, List.of(data.sales()), List.of(), false);
    }
}
