package dev.anabranch.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Engine;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.bench.peer.Answers;
import dev.anabranch.bench.peer.DuckDb;
import dev.anabranch.bench.skew.SkewData;
import dev.anabranch.bench.skew.SkewQueries;
import dev.anabranch.vector.Row;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class SkewAnswersTest {
    @Test
    void everyWorkloadAgreesWithDuckDb() throws SQLException {
        try (DuckDb duckDb = new DuckDb(1);
                Engine engine = Engine.builder().workers(2).build()) {
            for (Supplier<Workload> query :
                    SkewQueries.all(new SkewData(0.02, 5)).values()) {
                Workload workload = query.get();
                List<List<Object>> expected = duckDb.answer(workload);
                for (int lanes : new int[] {1, 7}) {
                    List<Row> rows = workload.run(engine, engine.options().withForcedLanes(lanes));
                    assertThat(Answers.difference(workload, rows, expected))
                            .as(workload.name())
                            .isEmpty();
                }
            }
            assertThat(engine.memoryInUse()).isZero();
        }
    }
}
