package dev.anabranch.bench.harness;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.QueryOptions;
import dev.anabranch.source.TableSource;
import dev.anabranch.vector.Row;
import java.util.List;

/**
 * One query, as a plan and as the SQL that a peer runs on the same tables.
 *
 * @param orderColumns the output columns that the result is sorted by; rows that tie in them may come in any order
 * @param hasLimit whether a limit cuts the result, so that either side may have picked other rows of the last tie
 */
public record Workload(
        String name,
        Plan plan,
        String sql,
        List<? extends TableSource> tables,
        List<String> orderColumns,
        boolean hasLimit) {
    /** Runs the plan and reads every row. */
    public List<Row> run(Engine engine, QueryOptions options) {
        try (Query query = engine.start(plan, options)) {
            return query.toList();
        }
    }
}
