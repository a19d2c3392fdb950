package dev.anabranch.bench.mixed;

import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.sum;

import dev.anabranch.Plan;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.table.MemoryTable;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.util.List;
import java.util.SplittableRandom;

/** The two queries that are over before parallelism could help. */
final class SmallQueries {
    private static final Schema SCHEMA =
            Schema.of(Column.notNull("kind", Type.INT), Column.notNull("amount", Type.BIGINT));

    private SmallQueries() {}

    static Workload filteredAggregate(long seed) {
        MemoryTable table = table("small", 10_000, seed);
        return workload(
                Plan.scan(table).filter(col("kind").lt(30)).aggregate(count(), sum("amount")),
                "SELECT count(*), sum(amount) FROM small WHERE kind < 30",
                table);
    }

    static Workload tinyCount(long seed) {
        MemoryTable table = table("tiny", 8, seed);
        return workload(Plan.scan(table).aggregate(count()), "SELECT count(*) FROM tiny", table);
    }

    private static Workload workload(Plan plan, String sql, MemoryTable table) {
        return new Workload(table.name(), plan, sql, List.of(table), List.of(), false);
    }

    private static MemoryTable table(String name, int rows, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        MemoryTable.Builder table = MemoryTable.builder(name, SCHEMA);
        for (int row = 0; row < rows; row++) {
            table.addRow(random.nextInt(100), random.nextLong(100_000));
        }
        return table.build();
    }
}
