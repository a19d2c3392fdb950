package dev.anabranch;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.lit;
import static dev.anabranch.function.Aggregates.max;
import static dev.anabranch.function.Aggregates.sum;
import static dev.anabranch.type.SortKey.asc;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.Limits;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.function.Aggregate;
import dev.anabranch.support.CheckedEngine;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.NumberSource;
import dev.anabranch.support.PlainSql;
import dev.anabranch.support.SampleTable;
import dev.anabranch.support.SampleValues;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LargePlanTest extends EngineFixture {
    private static final Plan NUMBERS = NumberSource.scan(2, 5);

    /** A level that leaves the rows 0 to 9 as they are. */
    enum Level {
        PROJECT,
        LIMIT,
        ORDER,
        GROUP,
        HASH_JOIN,
        HASH_JOIN_BUILD,
        MERGE_JOIN,
        EXCHANGE;

        Plan over(Plan input) {
            return switch (this) {
                case PROJECT -> input.withColumn("n", col("n").plus(0));
                case LIMIT -> input.limit(10);
                case ORDER -> input.orderBy(asc("n"));
                case GROUP -> input.groupBy("n").aggregate();
                case HASH_JOIN -> input.join(NUMBERS, on("n", "n"));
                case HASH_JOIN_BUILD -> NUMBERS.join(input, on("n", "n"));
                case MERGE_JOIN -> input.mergeJoin(NUMBERS, on("n", "n"));
                case EXCHANGE -> input.exchange(Exchange.roundRobin(2));
            };
        }
    }

    @ParameterizedTest
    @EnumSource
    void aPlanAtTheDepthLimitRunsAndPrintsAndOneMoreLevelIsRefused(Level level) {
        Plan plan = Stream.iterate(NUMBERS, level::over)
                .skip(Limits.PLAN_DEPTH.most() - 1)
                .findFirst()
                .orElseThrow();

        CheckedEngine.Result result = checked.run(plan, lanes(2));

        assertThat(result.rows()).containsExactlyInAnyOrderElementsOf(NumberSource.rows(0, 10));
        assertThat(plan.explain()).contains("scan");
        assertThat(result.profile().toString()).contains("scan");
        assertThat(result.profile().root().toString()).startsWith("#0 result: 10 rows");
        assertFails(ErrorCategory.LIMIT_EXCEEDED, () -> level.over(plan)).hasMessageContaining("500 levels");
    }

    @Test
    void aPlanOfTooManyNodesIsRefusedQuickly() {
        Plan plan = NUMBERS;
        for (int level = 0; level < 100; level++) {
            plan = plan.exchange(Exchange.hash(2, "n")).mergeJoin(plan, on("n", "n"));
        }
        assertFails(ErrorCategory.LIMIT_EXCEEDED, plan::explain).hasMessageContaining("nodes in a plan");
    }

    private static Plan columns(int count, Type type) {
        Schema schema = Schema.of(IntStream.range(0, count)
                .mapToObj(i -> Column.notNull("c" + i, type))
                .toList());
        return Plan.values(schema, List.of(Collections.nCopies(count, 7), Collections.nCopies(count, 7)));
    }

    private static Aggregate[] sumOfEach(Plan plan) {
        return plan.schema().names().stream().map(name -> sum(name).as(name)).toArray(Aggregate[]::new);
    }

    @Test
    void theMostColumnsLeaveRoomForWhatOperatorsAddToThem() {
        Plan widest = columns(3_000, Type.INT);
        assertThat(checked.rows(widest.aggregate(sumOfEach(widest)))).containsExactly(Collections.nCopies(3_000, 14L));
        Plan keys = NumberSource.scan(1, 10).select(col("n").cast(Type.INT).as("key"));
        assertThat(checked.rows(keys.rightSemiJoin(widest, on("key", "c0")))).hasSize(2);
    }

    @Test
    void tooManyColumnsOrStatesAreRefused() {
        assertFails(ErrorCategory.LIMIT_EXCEEDED, () -> columns(3_001, Type.INT))
                .hasMessageContaining("3000 columns in one row");
        assertFails(ErrorCategory.LIMIT_EXCEEDED, () -> columns(3_000, Type.INT).withColumn("more", lit(1)))
                .hasMessageContaining("3000 columns in one row");
        Plan wide = columns(2_500, SampleValues.WIDE_DECIMAL);
        assertFails(ErrorCategory.LIMIT_EXCEEDED, () -> wide.aggregate(sumOfEach(wide)))
                .hasMessageContaining("states of its aggregates");
    }

    @Test
    void twoThousandColumnsPassThroughEveryOperator() {
        List<Type> types = List.of(Type.BIGINT, Type.VARCHAR, SampleValues.WIDE_DECIMAL, Type.DOUBLE);
        Schema schema = Schema.of(IntStream.range(0, 2_000)
                .mapToObj(i -> Column.nullable("c" + i, types.get(i % 4)))
                .toList());
        Random random = new Random(14);
        List<List<Object>> pools =
                types.stream().map(type -> SampleValues.pool(type, 5, random)).toList();
        SampleTable table = SampleTable.of(
                schema,
                10,
                n -> IntStream.range(0, 2_000)
                        .mapToObj(i -> i == 0 ? (Object) (long) n : SampleValues.pick(pools.get(i % 4), random))
                        .toList());
        Plan keys = NUMBERS.rename("n", "c0");
        Plan wide = keys.mergeJoin(keys.join(table.scan().filter(col("c0").ge(0)), on("c0", "c0")), on("c0", "c0"));
        Plan extremes = wide.groupBy("c0")
                .aggregate(schema.names().stream()
                        .skip(1)
                        .map(name -> max(name).as(name))
                        .toArray(Aggregate[]::new));
        Plan distinct = wide.groupBy(schema.names().toArray(String[]::new)).aggregate();

        PlainSql.assertSameSequence("extremes", checked.rows(extremes.orderBy(asc("c0")), lanes(2)), table.rows());
        PlainSql.assertSameSequence(
                "distinct",
                checked.rows(distinct.orderBy(asc("c0")).limit(10), lanes(2).withFusionAfter(0)),
                table.rows());
        assertThat(extremes.explain()).contains("c1999");
    }
}
