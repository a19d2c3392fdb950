package dev.anabranch.bench.heap;

import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.upper;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class HeapCheckTest {
    private final List<LargeQuery> queries = LargeQuery.all(new ShuffledRows(1_500_000, 1));
    private final Engine engine =
            Engine.builder().workers(2).memoryBudget(3 << 20).build();

    @AfterEach
    void nothingLeaked() {
        try (engine) {
            assertThat(engine.memoryInUse() + engine.diskInUse()).isZero();
        }
    }

    @Test
    void allQueriesAreRightWhenTheyShareASmallBudget() {
        List<Query> running =
                queries.stream().map(large -> engine.start(large.plan())).toList();

        for (int i = 0; i < queries.size(); i++) {
            assertThat(queries.get(i).fault(running.get(i))).isEmpty();
        }
        assertThat(running).anyMatch(query -> query.profile().spilledPages() > 0);
    }

    @Test
    void aMissingRowOrAChangedValueIsNoticed() {
        for (LargeQuery large : queries) {
            List<String> names = large.plan().schema().names();
            String last = names.getLast();
            for (Plan wrong : List.of(
                    large.plan().offset(1),
                    large.plan().withColumn("text", upper(col("text"))).select(names.toArray(String[]::new)),
                    large.plan().withColumn(last, col(last).plus(1)))) {
                try (Query query = engine.start(wrong)) {
                    assertThat(large.fault(query)).as(large.name()).isPresent();
                }
            }
        }
    }
}
