package dev.anabranch.aggregate;

import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.function.Aggregates.call;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.stddevPop;
import static dev.anabranch.function.Aggregates.stddevSamp;
import static dev.anabranch.function.Aggregates.varPop;
import static dev.anabranch.function.Aggregates.varSamp;
import static dev.anabranch.support.CheckedEngine.row;
import static dev.anabranch.type.SortKey.asc;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.anabranch.Plan;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.function.Aggregate;
import dev.anabranch.function.AggregateFunction;
import dev.anabranch.support.CheckedEngine;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.NumberSource;
import dev.anabranch.support.PlainSql;
import dev.anabranch.support.RunMode;
import dev.anabranch.support.SampleTable;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** A host's functions, and the variances, which run in the same way. */
class AggregateFunctionTest extends EngineFixture {
    /** The least and greatest value, as text. */
    private record Span(int stateWords, int resultsPerGroup) implements AggregateFunction {
        @Override
        public String name() {
            return "span";
        }

        @Override
        public Type argumentType() {
            return Type.BIGINT;
        }

        @Override
        public Type resultType() {
            return Type.VARCHAR;
        }

        @Override
        public void start(long[] state, int at) {
            state[at] = Long.MAX_VALUE;
            state[at + 1] = Long.MIN_VALUE;
        }

        @Override
        public void add(long[] state, int at, Vector values, int row) {
            state[at] = Math.min(state[at], values.getLong(row));
            state[at + 1] = Math.max(state[at + 1], values.getLong(row));
        }

        @Override
        public void merge(long[] state, int at, long[] other) {
            state[at] = Math.min(state[at], other[0]);
            state[at + 1] = Math.max(state[at + 1], other[1]);
        }

        @Override
        public void finish(long[] state, VectorBuffer result) {
            for (int i = 0; i < resultsPerGroup; i++) {
                result.append(state[0] + ".." + state[1]);
            }
        }
    }

    private static final Aggregate SPAN = call(new Span(2, 1), "n");

    private static Plan spreads(Type type, Object... values) {
        return SampleTable.column("x", type, values)
                .scan()
                .aggregate(varPop("x"), varSamp("x"), stddevPop("x"), stddevSamp("x"));
    }

    @Test
    void aLargeMeanDoesNotCancelASmallSpread() {
        // The numbers below n have a variance of (n * n - 1) / 12.
        Object[] values = LongStream.range(0, 1_001)
                .mapToObj(i -> i == 1_000 ? null : 1_000_000_000_000L + i)
                .toArray();
        double population = 999_999 / 12.0;
        double sample = population * 1_000 / 999;
        double[] expected = {population, sample, Math.sqrt(population), Math.sqrt(sample)};
        for (RunMode mode : RunMode.values()) {
            List<Object> row =
                    checked.rows(spreads(Type.BIGINT, values), mode.options()).get(0);
            for (int i = 0; i < expected.length; i++) {
                assertThat((Double) row.get(i)).isCloseTo(expected[i], withinPercentage(1e-4));
            }
        }
    }

    @Test
    void spreadsOfFewOrExtremeValuesAreDefined() {
        assertRows(spreads(Type.INT), List.of(row(null, null, null, null)));
        assertRows(spreads(Type.INT, null, 7), List.of(row(0.0, null, 0.0, null)));
        assertRows(spreads(Type.DOUBLE, 1e308, 1e308, 1e308), List.of(row(0.0, 0.0, 0.0, 0.0)));
        assertRows(
                spreads(Type.decimal(3, 1), new BigDecimal("0.5"), new BigDecimal("4.5")),
                List.of(row(4.0, 8.0, 2.0, Math.sqrt(8))));
        assertRows(spreads(Type.DOUBLE, 1.0, Double.POSITIVE_INFINITY), List.of(Collections.nCopies(4, Double.NaN)));
        double huge = Double.POSITIVE_INFINITY;
        assertRows(spreads(Type.DOUBLE, -1e308, 1e308, 1e308, 3.0), List.of(row(huge, huge, huge, huge)));
    }

    @Test
    void aHostsFunctionWorksInEveryFormOfAggregate() {
        Plan numbers = NumberSource.scan(5, 20).withColumn("k", col("n").mod(2));
        assertRows(
                numbers.rollup("k").aggregate(SPAN, SPAN.distinct(), SPAN.filter(col("n").eq(4))),
                List.of(
                        row(0L, "0..98", "0..98", "4..4"),
                        row(1L, "1..99", "1..99", null),
                        row(null, "0..99", "0..99", "4..4")));
        assertSequence(
                numbers.orderBy(asc("k"))
                        .exchange(Exchange.gather())
                        .groupBy("k")
                        .aggregate(SPAN),
                List.of(row(0L, "0..98"), row(1L, "1..99")));
        assertRows(SampleTable.column("n", Type.INT, null, -3, 8).scan().aggregate(SPAN), List.of(row("-3..8")));
    }

    @Test
    void aHostsStatesSpill() {
        Plan plan = NumberSource.scan(12, 10_000)
                .withColumn("k", col("n").mod(60_000))
                .groupBy("k")
                .aggregate(SPAN, count("n").distinct());
        CheckedEngine.Result result = checked.run(plan, lanes(2).withMemoryLimit(4 << 20));
        PlainSql.assertSameRows(
                "spilled",
                result.rows(),
                LongStream.range(0, 60_000)
                        .mapToObj(k -> row(k, k + ".." + (k + 60_000), 2L))
                        .toList());
        assertThat(result.profile().nodes()).anyMatch(node -> node.spilledPages() > 0);
    }

    @Test
    void aBrokenFunctionIsNamed() {
        Plan numbers = NumberSource.scan(1, 3);
        assertFails(ErrorCategory.INVALID_PLAN, () -> numbers.aggregate(call(new Span(0, 1), "n")))
                .hasMessageContaining("span");
        assertFails(ErrorCategory.BROKEN_CONTRACT, () -> checked.rows(numbers.aggregate(call(new Span(2, 2), "n"))))
                .hasMessageContaining("span gave 2 results");
    }
}
