package dev.anabranch.join;

import dev.anabranch.key.Sieve;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Vector;

/**
 * A Bloom filter of integer keys, with two bits in one word for each. It is small enough to stay in the cache, and takes
 * one multiplication to ask. Keys chosen to collide only make it useless. One thread adds keys, and then many may read.
 */
final class KeySketch {
    /** With more keys it would no longer stay in the cache. */
    static final int MAX_KEYS = 1 << 18;

    private static final int KEYS_PER_WORD = 4;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private final long[] words;

    /** {@code words} are zero, and a power of two in number. */
    KeySketch(long[] words) {
        this.words = words;
    }

    static long wordsFor(long keys) {
        return keys / KEYS_PER_WORD;
    }

    long[] words() {
        return words;
    }

    void add(long[] keys, int count) {
        for (int i = 0; i < count; i++) {
            long hash = keys[i] * GOLDEN_RATIO;
            words[wordOf(hash)] |= (1L << (hash >>> 58)) | (1L << (hash >>> 52));
        }
    }

    private int wordOf(long hash) {
        return (int) (hash >>> 36) & (words.length - 1);
    }

    /** The lowest bit of the result is set if the key may be present; the others are arbitrary. */
    private long bitOf(long key) {
        long hash = key * GOLDEN_RATIO;
        long word = words[wordOf(hash)];
        return (word >>> (hash >>> 58)) & (word >>> (hash >>> 52));
    }

    /** One lane's use of the sketch. */
    final class Test implements Sieve {
        private long[] keys = Scratch.NO_LONGS;

        private long[] read(Vector values, int count) {
            keys = Scratch.atLeast(keys, count);
            values.readLongs(count, keys);
            return keys;
        }

        /** Lists the rows whose key may be present, and returns how many there are. */
        int listPossible(Vector values, int count, int[] rows) {
            long[] read = read(values, count);
            int found = 0;
            for (int row = 0; row < count; row++) {
                rows[found] = row;
                found += (int) bitOf(read[row]) & 1;
            }
            return found;
        }

        @Override
        public void clearFailing(Vector values, int count, long[] bits) {
            long[] read = read(values, count);
            for (int first = 0; first < count; first += Long.SIZE) {
                bits[first / Long.SIZE] &= test(read, first, Math.min(Long.SIZE, count - first));
            }
        }

        private long test(long[] read, int from, int count) {
            long passing = 0;
            for (int i = from; i < from + count; i++) {
                passing = (passing >>> 1) | (bitOf(read[i]) << 63);
            }
            return passing >>> -count;
        }
    }
}
