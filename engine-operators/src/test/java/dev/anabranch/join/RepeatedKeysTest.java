package dev.anabranch.join;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.sum;
import static dev.anabranch.support.CheckedEngine.row;
import static dev.anabranch.type.SortKey.asc;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.JoinKeys;
import dev.anabranch.Plan;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.support.CheckedEngine;
import dev.anabranch.support.EngineFixture;
import dev.anabranch.support.NumberSource;
import dev.anabranch.support.PlainSql;
import dev.anabranch.support.SampleTable;
import dev.anabranch.support.SampleValues;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Joins in which keys repeat on both sides, so that the table is regrouped while it is being probed. */
class RepeatedKeysTest extends EngineFixture {
    private static final String REGROUPED = "tables regrouped by key";

    private static SampleTable table(String key, Type type, List<Object> pool, int rows) {
        Random random = new Random(rows);
        Schema schema = Schema.of(
                Column.nullable(key, type),
                Column.notNull(key + "id", Type.INT),
                Column.nullable(key + "text", Type.VARCHAR));
        return SampleTable.of(
                schema, rows, i -> row(SampleValues.pick(pool, random), i, i % 5 == 0 ? null : "text " + i));
    }

    private static long regroupings(QueryProfile profile) {
        return profile.nodes().stream()
                .mapToLong(node -> node.counter(REGROUPED))
                .sum();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 100_003})
    void everyKindGivesItsRows(int step) {
        List<Object> pool =
                IntStream.range(0, 12).<Object>mapToObj(i -> i * step).toList();
        PlainJoins plain = new PlainJoins(
                table("a", Type.INT, pool, 300), table("b", Type.INT, pool.subList(0, 9), 60), (l, r) -> l % 60 != r);
        JoinKeys keys = on("a", "b").where(col("aid").mod(60).ne(col("bid")));
        plain.forEachKind(keys, (plan, expected) -> {
            if (expected != null) {
                PlainSql.assertSameRows(plan.explain(), checked.rows(plan, lanes(3).withBatchRows(5)), expected);
            }
        });
    }

    @ParameterizedTest
    @MethodSource("dev.anabranch.support.SampleValues#types")
    void keysOfEveryTypeMeetAsInAMergeJoin(Type type) {
        List<Object> pool = SampleValues.pool(type, 6, new Random(3));
        Plan left = table("a", type, pool, 400).scan();
        Plan right = table("b", type, pool, 90).scan();
        for (JoinKeys keys : List.of(on("a", "b"), JoinKeys.onNullSafe("a", "b"))) {
            CheckedEngine.Result result = checked.run(left.leftJoin(right, keys), lanes(2).withBatchRows(7));
            assertThat(regroupings(result.profile())).isOne();
            PlainSql.assertSameRows(keys, result.rows(), checked.rows(left.leftJoin(right, keys.byMerge())));
        }
    }

    @Test
    void pairsStayInTheOrderOfTheLeftRows() {
        Plan left = NumberSource.scan(4, 500).withColumn("a", col("n").mod(7));
        Plan right = NumberSource.scan(1, 70).select(col("n").mod(7).as("b"));
        Plan plan = left.orderBy(asc("n"))
                .join(right, on("a", "b"))
                .orderBy(asc("n"))
                .select("n");
        CheckedEngine.Result result = checked.run(plan, lanes(2).withBatchRows(16));
        assertThat(regroupings(result.profile())).isOne();
        assertThat(result.rows())
                .isEqualTo(
                        LongStream.range(0, 20_000).mapToObj(i -> row(i / 10)).toList());
    }

    @Test
    void aTableOfManyStepsIsRegrouped() {
        Plan left = NumberSource.scan(4, 10_000)
                .select(col("n").mod(5_000).times(1_000_003).as("a"));
        Plan right = NumberSource.scan(4, 10_000)
                .select(col("n").mod(4_999).times(1_000_003).as("b"), col("n").as("id"));
        CheckedEngine.Result result =
                checked.run(left.join(right, on("a", "b")).aggregate(count(), sum("id")), lanes(3).withBatchRows(100));
        assertThat(regroupings(result.profile())).isOne();
        assertThat(result.rows()).containsExactly(row(8 * 40_000L, 8 * 20_000L * 39_999));
    }

    @Test
    void aTableIsLeftAsItIsWhenMemoryIsShort() {
        Plan left = NumberSource.scan(4, 2_500).select(col("n").mod(1_000).as("a"));
        Plan right = NumberSource.scan(4, 2_500).select(col("n").mod(1_000).as("b"));
        CheckedEngine.Result result = checked.run(
                left.join(right, on("a", "b")).aggregate(count()),
                lanes(2).withBatchRows(100).withMemoryLimit(2 << 20));
        assertThat(regroupings(result.profile())).isZero();
        assertThat(result.rows()).containsExactly(row(100_000L));
    }
}
