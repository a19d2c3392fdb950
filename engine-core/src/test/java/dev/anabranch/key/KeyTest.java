package dev.anabranch.key;

import static dev.anabranch.testing.RandomValues.SCHEMA;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.testing.RandomForms;
import dev.anabranch.testing.RandomValues;
import dev.anabranch.testing.Refusals;
import dev.anabranch.type.Ordering;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Selector;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Order and hash, which must agree with each other in every physical form. */
class KeyTest {
    private final Random random = new Random(1);
    private final RandomValues values = new RandomValues(random);
    private final RandomForms forms = new RandomForms(random);

    @Test
    void orderAndHashFollowTheValuesAndNotTheirForms() {
        for (int round = 0; round < 300; round++) {
            List<SortKey> keys = Stream.generate(
                            () -> new SortKey(values.pick(SCHEMA.names()), random.nextBoolean(), random.nextBoolean()))
                    .limit(1 + random.nextInt(2))
                    .toList();
            List<List<Object>> rows = values.rows(SCHEMA, 12);
            Batch a = forms.batch(SCHEMA, rows);
            Batch b = forms.batch(SCHEMA, rows);
            RowOrder order = new RowOrder(SCHEMA, keys);
            Comparator<List<Object>> reference = RandomValues.order(SCHEMA, keys);
            long[] aPrefixes = order.prefixes(a, Scratch.NO_LONGS);
            long[] bPrefixes = order.prefixes(b, Scratch.NO_LONGS);
            int[] columns = SCHEMA.indexesOf(SortKey.columnsOf(keys));
            long[] aHashes = new KeyHasher(columns).hash(a, round);
            long[] bHashes = new KeyHasher(columns).hash(b, round);
            for (int i = 0; i < rows.size(); i++) {
                for (int j = 0; j < rows.size(); j++) {
                    int expected = Integer.signum(reference.compare(rows.get(i), rows.get(j)));
                    assertThat(Integer.signum(order.compare(aPrefixes[i], a, i, bPrefixes[j], b, j)))
                            .as("round %d", round)
                            .isEqualTo(expected);
                    assertThat(aHashes[i] == bHashes[j]).as("round %d", round).isEqualTo(expected == 0);
                }
            }
        }
    }

    @Test
    void textIsOrderedByCodePointAndNotByUtf16() {
        assertThat(VectorBuffer.constant(Type.VARCHAR, "\uFF21")
                        .compare(0, VectorBuffer.constant(Type.VARCHAR, "\uD83D\uDE00"), 0))
                .isNegative();
    }

    @Test
    void zerosAreEqualAndNansAreEqualAndLast() {
        assertThat(Ordering.rank(-0.0)).isEqualTo(Ordering.rank(0.0));
        assertThat(Ordering.rankOfBits(-1))
                .isEqualTo(Ordering.rank(Double.NaN))
                .isGreaterThan(Ordering.rank(Double.POSITIVE_INFINITY));
    }

    @Test
    void keysThatShareABucketUnderOneSeedSpreadUnderAnother() {
        Batch keys = Batch.of(
                16_000,
                Vector.of(
                        Type.BIGINT,
                        Storage.of(LongStream.range(0, 16_000)
                                .map(key -> key << 20)
                                .toArray())));
        KeyHasher hasher = KeyHasher.ofLeading(1);
        Buckets first = new Buckets(4);
        first.fillByHash(hasher.hash(keys, 1), keys.rowCount());
        Batch shared = new Selector().select(keys, first.rows(), first.end(0));
        Buckets second = new Buckets(4);
        second.fillByHash(hasher.hash(shared, 2), shared.rowCount());
        for (int bucket = 0; bucket < 4; bucket++) {
            assertThat(second.end(bucket) - second.start(bucket)).isBetween(850, 1_150);
        }
    }

    @Test
    void anOrderWithoutKeysIsRefused() {
        Refusals.assertRefused(ErrorCategory.INVALID_PLAN, "at least one key", () -> new RowOrder(SCHEMA, List.of()));
    }
}
