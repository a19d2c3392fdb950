package dev.anabranch.bench.tpch;

import dev.anabranch.bench.harness.Workload;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The TPC-H queries as plans. The join order is written by hand, as a host's optimiser would supply it. Seed 0 gives the
 * specification's validation constants, and any other draws them from its ranges.
 */
public final class TpchQueries {
    private TpchQueries() {}

    /** The queries by name. Each generates its tables when it is asked for. */
    public static Map<String, Supplier<Workload>> all(TpchData data, long seed) {
        List<Function<Draft, Workload>> writers = new ArrayList<>(FirstQueries.ALL);
        writers.addAll(LastQueries.ALL);
        Map<String, Supplier<Workload>> queries = new LinkedHashMap<>();
        for (Function<Draft, Workload> writer : writers) {
            String name = "q" + (queries.size() + 1);
            queries.put(name, () -> writer.apply(new Draft(name, data, seed)));
        }
        return queries;
    }
}
