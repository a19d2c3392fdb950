package dev.anabranch.join;

import dev.anabranch.key.Sieve;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Vector;

/**
 * A set of integers from a narrow range, which also ranks its members. Each word holds 32 bits of the set under the
 * rank of its first bit, so a key that is absent costs one read of a small array. Many threads may add keys, then one
 * ranks them, and then many may read.
 */
final class KeyBitmap {
    private static final int KEYS_PER_WORD = 32;
    private static final int WORD_SHIFT = 5;

    private final long min;
    private final long range;
    private final long[] words;

    /** {@code words} are zero, at least {@link #wordsFor} the range, and a power of two in number. */
    KeyBitmap(long min, long range, long[] words) {
        this.min = min;
        this.range = range;
        this.words = words;
    }

    static int wordsFor(long range) {
        return (int) (range / KEYS_PER_WORD + 1);
    }

    long[] words() {
        return words;
    }

    /** Neighbouring keys often share a word, which is then written once. */
    void add(long[] keys, int count) {
        int word = 0;
        long bits = 0;
        for (int i = 0; i < count; i++) {
            int offset = (int) (keys[i] - min);
            if (offset >>> WORD_SHIFT != word) {
                setBits(word, bits);
                word = offset >>> WORD_SHIFT;
                bits = 0;
            }
            bits |= 1L << (offset & (KEYS_PER_WORD - 1));
        }
        setBits(word, bits);
    }

    private void setBits(int word, long bits) {
        if ((words[word] & bits) != bits) {
            var _ = (long) JoinIndex.WORDS.getAndBitwiseOr(words, word, bits);
        }
    }

    /** Ranks the keys, and returns how many there are. */
    long rank() {
        long keys = 0;
        for (int word = 0, end = wordsFor(range); word < end; word++) {
            long bits = words[word];
            words[word] = (keys << Integer.SIZE) | bits;
            keys += Long.bitCount(bits);
        }
        return keys;
    }

    /** How many keys are smaller than one that is present. */
    int rankOf(long key) {
        int offset = (int) (key - min);
        long word = words[offset >>> WORD_SHIFT];
        return (int) (word >>> Integer.SIZE) + Integer.bitCount((int) word & ((1 << offset) - 1));
    }

    /** Lists the places of the keys that are present, and returns how many there are. No branch depends on a key. */
    int listPresent(long[] keys, int count, int[] places) {
        int found = 0;
        for (int i = 0; i < count; i++) {
            long offset = keys[i] - min;
            places[found] = i;
            found += bitAt((int) offset) & (int) (((offset - range) & ~offset) >>> 63);
        }
        return found;
    }

    /** A test for one lane. To save a range check it wraps keys around the bitmap, so one that is absent may pass. */
    Sieve newSieve() {
        return new Sieve() {
            private long[] keys = Scratch.NO_LONGS;

            @Override
            public void clearFailing(Vector values, int count, long[] bits) {
                int[] narrow = values.isFlat() && values.storage().values() instanceof int[] ints ? ints : null;
                if (narrow == null) {
                    keys = Scratch.atLeast(keys, count);
                    values.readLongs(count, keys);
                }
                for (int first = 0; first < count; first += Long.SIZE) {
                    int rows = Math.min(Long.SIZE, count - first);
                    bits[first / Long.SIZE] &=
                            narrow == null ? test(keys, first, rows) : test(narrow, values.offset() + first, rows);
                }
            }
        };
    }

    /** The lowest bit of the result is the key's; the others are arbitrary. */
    private int bitAt(int offset) {
        return (int) words[(offset >>> WORD_SHIFT) & (words.length - 1)] >>> offset;
    }

    private long test(int[] keys, int from, int count) {
        long passing = 0;
        for (int i = from; i < from + count; i++) {
            passing = (passing >>> 1) | ((long) bitAt(keys[i] - (int) min) << 63);
        }
        return passing >>> -count;
    }

    private long test(long[] keys, int from, int count) {
        long passing = 0;
        for (int i = from; i < from + count; i++) {
            passing = (passing >>> 1) | ((long) bitAt((int) (keys[i] - min)) << 63);
        }
        return passing >>> -count;
    }
}
