package dev.anabranch.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Plan;
import dev.anabranch.QueryOptions;
import dev.anabranch.support.CheckedEngine;
import dev.anabranch.table.MemoryTable;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LaneCountTest {
    @Test
    void rowsWithTextGetMoreLanesThanAsManyRowsOfNumbers() {
        Schema schema = Schema.of(Column.notNull("id", Type.BIGINT), Column.notNull("text", Type.VARCHAR));
        MemoryTable.Builder builder = MemoryTable.builder("notes", schema).splitRows(1_000);
        LongStream.range(0, 70_000).forEach(id -> builder.addRow(id, "note"));
        Plan scan = Plan.scan(builder.build());

        try (CheckedEngine engine = CheckedEngine.withWorkers(2)) {
            QueryOptions options = QueryOptions.defaults().withMaxLanes(16);
            ToLongFunction<Plan> lanes = plan ->
                    engine.run(plan, options).profile().root().inputs().get(0).lanes();

            assertThat(lanes.applyAsLong(scan.select("id"))).isEqualTo(2);
            assertThat(lanes.applyAsLong(scan)).isEqualTo(8);
        }
    }
}
