package dev.anabranch;

import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.param;
import static dev.anabranch.function.Aggregates.sum;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.expression.Comparison;
import dev.anabranch.expression.Expression;
import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.Split;
import dev.anabranch.source.TableSource;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.NumberSource;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Row;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ParameterTest extends EngineFixture {
    private static final Expression LIMIT = param("limit", Type.BIGINT);

    private List<List<Object>> rows(Plan plan, Map<String, ?> values) {
        try (Query query = engine().start(plan, values, lanes(3))) {
            return query.toList().stream().map(Row::values).toList();
        }
    }

    @Test
    void onePlanRunsFromManyThreadsWithTheirOwnValues() {
        Plan plan = NumberSource.scan(4, 250)
                .filter(col("n").lt(LIMIT))
                .withColumn("m", col("n").plus(LIMIT))
                .aggregate(sum(col("m").times(param("factor", Type.INT))).as("total"));
        assertThat(plan.parameters()).isEqualTo(Map.of("limit", Type.BIGINT, "factor", Type.INT));
        assertThat(plan.explain()).contains("n < :limit");
        List<CompletableFuture<Void>> runs = LongStream.rangeClosed(1, 8)
                .mapToObj(factor -> CompletableFuture.runAsync(
                        () -> {
                            for (long limit = 1; limit < 1000; limit += 97) {
                                assertThat(rows(plan, Map.of("limit", limit, "factor", factor)))
                                        .containsExactly(List.of(factor * (limit * (limit - 1) / 2 + limit * limit)));
                            }
                        },
                        work -> new Thread(work).start()))
                .toList();
        runs.forEach(CompletableFuture::join);
    }

    @Test
    void parametersServeAsCandidatesPatternsAndNulls() {
        Plan numbers = NumberSource.scan(2, 10);
        Plan others = numbers.filter(col("n").notIn(1, LIMIT));
        assertThat(rows(others, Map.of("limit", 7))).hasSize(18).doesNotContain(List.of(7L));
        assertThat(rows(others, Collections.singletonMap("limit", null))).isEmpty();
        Plan alike = numbers.filter(col("n").cast(Type.VARCHAR).like(param("pattern", Type.VARCHAR)));
        assertThat(rows(alike, Map.of("pattern", "%7"))).containsExactlyInAnyOrder(List.of(7L), List.of(17L));
    }

    @Test
    void aSourceGetsTheConditionsThatItSupportsWithTheirValues() {
        List<List<Expression>> given = new ArrayList<>();
        TableSource source = new TableSource() {
            @Override
            public Schema schema() {
                return NumberSource.SCHEMA;
            }

            @Override
            public FilterSupport supports(Expression condition) {
                return Comparison.of(condition).isPresent() ? FilterSupport.PARTIAL : FilterSupport.NONE;
            }

            @Override
            public List<Split> splits(ScanRequest request) {
                given.add(request.filters());
                return NumberSource.of(1, 10).splits(request);
            }
        };
        Plan plan = Plan.scan(source).filter(col("n").lt(LIMIT).and(col("n").in(0, 2, LIMIT)));
        assertThat(rows(plan, Map.of("limit", 2))).containsExactly(List.of(0L));
        assertThat(rows(plan, Map.of("limit", 5))).hasSize(2);
        assertThat(given).containsExactly(List.of(col("n").lt(2L)), List.of(col("n").lt(5L)));
    }

    @Test
    void aParameterInAColumnThatIsPrunedStillTakesAValue() {
        assertThat(rows(NumberSource.scan(1, 1).withColumn("unused", LIMIT).select("n"), Map.of("limit", 1)))
                .hasSize(1);
    }

    @Test
    void wrongValuesAreRefusedAtTheStart() {
        Plan plan = NumberSource.scan(1, 1).filter(col("n").lt(LIMIT));
        assertFails(ErrorCategory.INVALID_VALUE, () -> engine().start(plan))
                .hasMessageContaining(":limit needs a value of BIGINT");
        assertFails(ErrorCategory.INVALID_VALUE, () -> engine().start(plan, Map.of("limit", "1")))
                .hasMessageContaining(":limit: BIGINT cannot hold");
        assertFails(ErrorCategory.INVALID_VALUE, () -> engine().start(plan, Map.of("limt", 1)))
                .hasMessageContaining("no parameter :limt; the parameters are [limit]");
        assertFails(
                        ErrorCategory.INVALID_PLAN,
                        () -> plan.withColumn("d", param("limit", Type.DATE)).parameters())
                .hasMessageContaining("give it one type");
    }
}
