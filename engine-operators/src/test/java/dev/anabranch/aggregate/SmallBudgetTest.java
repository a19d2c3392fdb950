package dev.anabranch.aggregate;

import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.length;
import static dev.anabranch.expression.Expressions.nullIf;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.max;
import static dev.anabranch.function.Aggregates.min;
import static dev.anabranch.function.Aggregates.sum;
import static dev.anabranch.support.CheckedEngine.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.QueryOptions;
import dev.anabranch.function.AggregateFunction;
import dev.anabranch.function.Aggregates;
import dev.anabranch.support.CheckedEngine;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.GeneratedSource;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Row;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every kind of aggregate, over many times as much data as it may hold. */
class SmallBudgetTest extends EngineFixture {
    private static final int ROWS = 60_000;
    private static final int GROUPS = 20_000;
    private static final Schema SCHEMA = Schema.of(
            Column.notNull("k", Type.VARCHAR), Column.notNull("v", Type.BIGINT), Column.notNull("text", Type.VARCHAR));

    /** Row {@code n} is in group {@code n % GROUPS}, whose three rows have the values 0, 0 and 1. */
    private static final Plan ROWS_IN_GROUPS = Plan.scan(new GeneratedSource(
            SCHEMA,
            12,
            ROWS / 12,
            (n, row) ->
                    row.set(0, "key " + n % GROUPS).setLong(1, n / GROUPS / 2).set(2, "text " + n / GROUPS)));

    /** Adds up its values in the last of many words. */
    private static final class WideSum implements AggregateFunction {
        private static final int WORDS = 20;

        @Override
        public String name() {
            return "wide_sum";
        }

        @Override
        public Type argumentType() {
            return Type.BIGINT;
        }

        @Override
        public Type resultType() {
            return Type.BIGINT;
        }

        @Override
        public int stateWords() {
            return WORDS;
        }

        @Override
        public void add(long[] state, int at, Vector values, int row) {
            state[at + WORDS - 1] += values.getLong(row);
        }

        @Override
        public void merge(long[] state, int at, long[] other) {
            state[at + WORDS - 1] += other[WORDS - 1];
        }

        @Override
        public void finish(long[] state, VectorBuffer result) {
            result.appendLong(state[WORDS - 1]);
        }
    }

    /** Checks that each group comes once, with these results. */
    private void assertEachGroup(Plan plan, QueryOptions options, Object... results) {
        CheckedEngine.Result result = checked.run(plan, options);

        assertThat(result.rows())
                .hasSize(GROUPS)
                .allMatch(row -> row.subList(1, row.size()).equals(row(results)));
        assertThat(result.rows().stream().map(row -> row.get(0)).distinct().count())
                .isEqualTo(GROUPS);
        assertThat(result.profile().spilledPages()).isPositive();
    }

    @ParameterizedTest
    @CsvSource({"1, 128", "2, 128", "8, 256"})
    void everyKindFinishes(int lanes, long kibibytes) {
        QueryOptions small = lanes(lanes).withMemoryLimit(kibibytes << 10);

        assertEachGroup(ROWS_IN_GROUPS.select("k").distinct(), small);
        assertEachGroup(
                ROWS_IN_GROUPS
                        .groupBy("k")
                        .aggregate(
                                count(nullIf(col("text"), "text 1")), sum(col("v").plus(1)), min("text"), max("text")),
                small,
                2L,
                4L,
                "text 0",
                "text 2");
        assertEachGroup(
                ROWS_IN_GROUPS
                        .groupBy("k")
                        .aggregate(count("v").distinct(), count("text").distinct(), count()),
                small,
                2L,
                3L,
                3L);
        assertEachGroup(ROWS_IN_GROUPS.groupBy("k").aggregate(Aggregates.call(new WideSum(), col("v"))), small, 1L);
    }

    private static Plan texts(int rows, LongUnaryOperator key, LongFunction<String> text) {
        return Plan.scan(new GeneratedSource(
                SCHEMA,
                1,
                rows,
                (n, row) ->
                        row.set(0, "key " + key.applyAsLong(n)).setLong(1, n).set(2, text.apply(n))));
    }

    @Test
    void aMaximumThatKeepsRisingKeepsOnlyItsLastValue() {
        String padding = "x".repeat(1_000);
        Plan rising = texts(9_000, n -> n % 3, n -> (10_000 + n) + padding);
        QueryOptions small = lanes(1).withMemoryLimit(256 << 10);

        CheckedEngine.Result grouped = checked.run(rising.groupBy("k").aggregate(max("text")), small);

        assertThat(grouped.rows())
                .containsExactlyInAnyOrder(
                        row("key 0", 18_997 + padding), row("key 1", 18_998 + padding), row("key 2", 18_999 + padding));
        assertThat(grouped.profile().spilledPages()).isZero();
        assertThat(checked.rows(rising.aggregate(max("text")), small)).containsExactly(row(18_999 + padding));
    }

    @Test
    void groupsThatGrowAfterTheyHaveStartedArePartitionedAgain() {
        int groups = 3_000;
        String longText = "z".repeat(4_000);
        Plan plan = texts(2 * groups, n -> n % groups, n -> n < groups ? "a" : longText)
                .groupBy("k")
                .aggregate(max("text").as("most"), count().as("n"))
                .aggregate(count(), sum(length(col("most"))), min("n"));

        assertThat(checked.rows(plan, lanes(1).withMemoryLimit(512 << 10)))
                .containsExactly(row((long) groups, 4_000L * groups, 2L));
    }

    @Test
    void loweringTheBudgetSpillsTheGroupsThatAPausedReaderHasNotTaken() {
        use(Engine.builder().workers(1).memoryBudget(64 << 20));
        String longText = "z".repeat(2_000);
        Plan plan = texts(4_000, n -> n, n -> longText).groupBy("v").aggregate(max("text"));
        try (Query query = engine().start(plan, lanes(1).withChannelDepth(1))) {
            Iterator<Row> rows = query.rows().iterator();
            assertThat(rows.hasNext()).isTrue();
            awaitParked(query);
            assertThat(engine().memoryInUse()).isGreaterThan(4 << 20);

            engine().setMemoryBudget(1 << 20);

            awaitUntil(() -> engine().memoryInUse() < 1 << 20);
            List<Object> keys = new ArrayList<>();
            rows.forEachRemaining(row -> keys.add(row.get(0)));
            assertThat(new HashSet<>(keys)).hasSameSizeAs(keys).hasSize(4_000);
        }
    }
}
