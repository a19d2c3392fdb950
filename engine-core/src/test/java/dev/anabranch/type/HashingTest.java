package dev.anabranch.type;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Families of keys that would collide under every seed if the seed entered the hash too simply. */
class HashingTest {
    private static final int PARTS = 14;
    private static final int KEYS = 1 << PARTS;
    private static final long TOP_BIT = Long.MIN_VALUE;

    /** Folds in one of two values, or pairs of values. */
    private interface Part {
        long fold(long hash, boolean second);
    }

    private interface Key {
        long hash(long seed, int number);
    }

    /** The key numbered {@code n} has, for each bit of that, the first or the second of a part's values. */
    private static void assertPartsSpread(Part part) {
        assertSpread((seed, number) -> {
            long hash = seed;
            for (int i = 0; i < PARTS; i++) {
                hash = part.fold(hash, (number >> i & 1) == 1);
            }
            return hash;
        });
    }

    /** In both halves of the hash, and so that the keys of one seed's first bucket do not meet under the next seed. */
    private static void assertSpread(Key key) {
        for (long seed = 0; seed < 3; seed++) {
            int[] high = new int[64];
            int[] low = new int[64];
            int stayed = 0;
            for (int number = 0; number < KEYS; number++) {
                long hash = key.hash(seed, number);
                high[(int) (hash >>> 58)]++;
                low[(int) hash & 63]++;
                stayed += hash >>> 60 == 0 && key.hash(seed + 1, number) >>> 60 == 0 ? 1 : 0;
            }
            assertThat(IntStream.concat(Arrays.stream(high), Arrays.stream(low))
                            .max()
                            .orElseThrow())
                    .isLessThan(2 * KEYS / 64);
            assertThat(stayed).isLessThan(4 * KEYS / 256);
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1, -1, TOP_BIT})
    void aNullIsUnlikeAnyValue(long value) {
        assertPartsSpread((hash, second) -> second ? Hashing.ofNull(hash) : Hashing.ofWord(hash, value));
        assertPartsSpread((hash, second) ->
                second ? Hashing.ofWord(Hashing.ofNull(hash), value) : Hashing.ofNull(Hashing.ofWord(hash, value)));
    }

    @Test
    void aWordCannotMoveFromOneWideDecimalToTheNext() {
        assertPartsSpread((hash, second) -> second
                ? Hashing.ofWide(Hashing.ofWide(hash, 1, 2), 0, 3)
                : Hashing.ofWide(Hashing.ofWide(hash, 0, 1), 2, 3));
    }

    @Test
    void aChangeInOneColumnCannotBeUndoneInTheNext() {
        assertPartsSpread((hash, second) ->
                Hashing.ofWord(Hashing.ofWord(hash, second ? TOP_BIT : 0), second ? TOP_BIT | 1L << 31 : 0));
    }

    @Test
    void bytesCannotMoveFromOneTextColumnToTheNext() {
        byte[] zeros = new byte[40];
        for (int cut : new int[] {0, 7, 8, 16}) {
            assertPartsSpread((hash, second) -> {
                int end = second ? cut : zeros.length - cut;
                return Hashing.ofBytes(Hashing.ofBytes(hash, zeros, 0, end), zeros, end, zeros.length);
            });
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 8, 16})
    void everyPartOfATextCounts(int stride) {
        assertSpread((seed, number) -> {
            byte[] text = new byte[PARTS * stride];
            for (int i = 0; i < PARTS; i++) {
                text[i * stride + stride - 1] = (byte) (number >> i << 7);
            }
            return Hashing.ofBytes(seed, text, 0, text.length);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 16, 32, 50})
    void evenlySpacedNumbersSpread(int shift) {
        assertSpread((seed, number) -> Hashing.ofWord(seed, (long) number << shift));
    }
}
