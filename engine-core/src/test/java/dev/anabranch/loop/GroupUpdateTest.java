package dev.anabranch.loop;

import static dev.anabranch.expression.Expressions.col;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.store.RowLayout;
import dev.anabranch.store.RowStore;
import dev.anabranch.term.Accumulator;
import dev.anabranch.term.Binder;
import dev.anabranch.term.ExactMath;
import dev.anabranch.term.Term;
import dev.anabranch.term.Terms;
import dev.anabranch.testing.RandomForms;
import dev.anabranch.testing.RandomValues;
import dev.anabranch.type.Column;
import dev.anabranch.type.Int128;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GroupUpdateTest {
    private static final Schema SCHEMA =
            Schema.of(Column.nullable("a", Type.decimal(18, 0)), Column.nullable("b", Type.decimal(15, 0)));
    private static final int ROWS = 0;
    private static final int NULLS = 1;
    private static final int MIN = 2;
    private static final int MAX = 3;
    private static final int SUM = 4;
    private static final RowLayout STATES = new RowLayout(Schema.of(IntStream.range(0, SUM + 4)
            .mapToObj(word -> Column.notNull("word " + word, Type.BIGINT))
            .toList()));

    private final MemoryAccount memory = MemoryAccount.budget(1 << 20);

    @AfterEach
    void nothingLeaked() {
        assertThat(memory.usedBytes()).isZero();
    }

    /** Products outgrow a {@code long} at any row of a batch, which must then count exactly once. */
    @ParameterizedTest
    @ValueSource(longs = {Long.MAX_VALUE, 0, 100})
    void everyRowIsFoldedOnceThoughProductsOverflowMidBatch(long fuseAfterRows) {
        Term a = Binder.bind(col("a"), SCHEMA);
        Term product = Binder.bind(col("a").times(col("b")), SCHEMA);
        for (int seed = 0; seed < 30; seed++) {
            Random random = new Random(7919L * seed);
            int groupCount = 1 + seed % 3;
            GroupUpdate update = new GroupUpdate(
                    List.of(
                            fold(Accumulator.ADD, ROWS, Terms.bigint(1)),
                            fold(Accumulator.COUNT_NULLS, NULLS, product),
                            fold(Accumulator.MIN, MIN, a),
                            fold(Accumulator.MAX, MAX, a),
                            fold(Accumulator.SUM, SUM, product)),
                    fuseAfterRows);
            // A small first page spreads the groups over several.
            RowStore groups = new RowStore(STATES, memory, seed % 2 == 0 ? 8 : 64);
            int[] starts =
                    IntStream.range(0, groupCount).map(_ -> groups.allocate()).toArray();
            for (int start : starts) {
                groups.setWord(start, MIN, Long.MAX_VALUE);
                groups.setWord(start, MAX, Long.MIN_VALUE);
            }
            List<List<Object>> all = new ArrayList<>();
            int[] addresses = IntStream.range(0, 20 * groupCount)
                    .map(row -> starts[row % groupCount])
                    .toArray();
            for (int batch = 0; batch < 4; batch++) {
                List<List<Object>> rows = new RandomValues(random).rows(SCHEMA, addresses.length);
                update.apply(new RandomForms(random).batch(SCHEMA, rows), addresses, groups);
                all.addAll(rows);
            }
            for (int group = 0; group < groupCount; group++) {
                assertGroup(
                        stateOf(groups, starts[group]),
                        IntStream.iterate(group, row -> row < all.size(), row -> row + groupCount)
                                .mapToObj(all::get)
                                .toList());
            }
            groups.clear();
        }
    }

    @Test
    void smallValuesCarryWhenTheirSumIsAlreadyLarge() {
        RowStore groups = new RowStore(STATES, memory);
        int[] addresses = {groups.allocate()};
        groups.setWord(addresses[0], SUM, Long.MAX_VALUE);
        new GroupUpdate(List.of(fold(Accumulator.SUM, SUM, Terms.bigint(1))), 0).apply(Batch.of(1), addresses, groups);
        assertThat(stateOf(groups, addresses[0])).endsWith(Long.MIN_VALUE, 1, 0, 0);
        groups.clear();
    }

    private static long[] stateOf(RowStore groups, int address) {
        return IntStream.range(0, STATES.width())
                .mapToLong(word -> groups.word(address, word))
                .toArray();
    }

    private static Accumulation fold(Accumulator accumulator, int word, Term value) {
        return new Accumulation(new Accumulation.Target(accumulator, word), value);
    }

    private static void assertGroup(long[] state, List<List<Object>> rows) {
        List<BigInteger> products = rows.stream()
                .filter(row -> !row.contains(null))
                .map(row -> RandomForms.digits(row.get(0)).multiply(RandomForms.digits(row.get(1))))
                .toList();
        LongSummaryStatistics range = rows.stream()
                .map(row -> row.get(0))
                .filter(Objects::nonNull)
                .mapToLong(value -> RandomForms.digits(value).longValueExact())
                .summaryStatistics();
        Int128 total = new Int128();
        long[] sum = Arrays.copyOfRange(state, SUM, SUM + 4);
        ExactMath.totalWide(
                total, sum[0] >> 63, sum[0], sum[1] >> 63, sum[1], sum[2] >> 63, sum[2], sum[3] >> 63, sum[3]);
        assertThat(state).startsWith(rows.size(), rows.size() - products.size(), range.getMin(), range.getMax());
        assertThat(Int128.toBigInteger(total.high(), total.low()))
                .isEqualTo(products.stream().reduce(BigInteger.ZERO, BigInteger::add));
    }
}
