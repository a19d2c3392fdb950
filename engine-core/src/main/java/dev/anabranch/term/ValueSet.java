package dev.anabranch.term;

import dev.anabranch.memory.WorkingMemory;
import dev.anabranch.type.Hashing;
import dev.anabranch.vector.Form;
import dev.anabranch.vector.Vector;
import java.util.LongSummaryStatistics;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/** An immutable set of integers or byte strings: a bitmap if they are integers close together, or else a hash table. */
final class ValueSet {
    private static final int SKETCH_BITS = 14;
    private static final long MAX_BITMAP_BITS = 1 << 16;

    private final Vector keys;
    private final long seed = ThreadLocalRandom.current().nextLong();

    /** Each slot is empty, or one more than the row of a key. */
    private final int[] slots;

    /** A bit for the sketch of each key, which rules most other values out unless there are thousands of keys. */
    private final long[] sketches = new long[(1 << SKETCH_BITS) / Long.SIZE];

    private final long min;
    private final long @Nullable [] bitmap;

    ValueSet(Vector keys, int count) {
        this.keys = keys;
        int slotCount = BitUtil.findNextPositivePowerOfTwo(4 * count + 1);
        // The slots, the keys' words and the largest bitmap. Text has been charged as it was gathered.
        WorkingMemory.grow(0, (long) Integer.BYTES * slotCount + 3L * Long.BYTES * count);
        slots = new int[slotCount];
        long[] sketched = new long[count];
        sketch(keys, count, sketched);
        for (int row = 0; row < count; row++) {
            slots[slotOf(keys, row)] = row + 1;
            sketches[(int) sketched[row] >>> 6] |= 1L << sketched[row];
        }
        LongSummaryStatistics range = IntStream.range(0, isWords(keys) ? count : 0)
                .mapToLong(keys::getLong)
                .summaryStatistics();
        min = range.getMin();
        long span = range.getMax() - min;
        long[] bits = null;
        if (range.getCount() > 0 && Long.compareUnsigned(span, Math.max(MAX_BITMAP_BITS, 128L * count)) < 0) {
            bits = new long[(int) (span >>> 6) + 1];
            for (int row = 0; row < count; row++) {
                long bit = keys.getLong(row) - min;
                bits[(int) (bit >>> 6)] |= 1L << bit;
            }
        }
        bitmap = bits;
    }

    private static boolean isWords(Vector vector) {
        return vector.storage().form() != Form.BYTES && vector.storage().form() != Form.INT128;
    }

    /** Writes 1 for each row that is a member and 0 for the others; anything for a NULL. */
    void test(Vector values, int count, long[] found) {
        if (bitmap != null && isWords(values)) {
            values.readLongs(count, found);
            testBits(bitmap, count, found);
        } else {
            sketch(values, count, found);
            for (int row = 0; row < count; row++) {
                int bit = (int) found[row];
                found[row] = ((sketches[bit >>> 6] >>> bit) & 1) != 0
                                && !values.isNull(row)
                                && slots[slotOf(values, row)] != 0
                        ? 1
                        : 0;
            }
        }
    }

    /** Writes for each row a number of {@link #SKETCH_BITS} bits that is quicker to work out than a hash. */
    private void sketch(Vector values, int count, long[] words) {
        if (keys.type().isBytes()) {
            byte[] bytes = values.bytes();
            for (int row = 0; row < count; row++) {
                int start = values.start(row);
                int end = values.end(row);
                words[row] = end > start ? ((long) (end - start) << 16) + (bytes[start] << 8) + bytes[end - 1] : 0;
            }
        } else {
            values.readLongs(count, words);
        }
        for (int row = 0; row < count; row++) {
            words[row] = (words[row] * (seed | 1)) >>> (Long.SIZE - SKETCH_BITS);
        }
    }

    private void testBits(long[] bits, int count, long[] words) {
        for (int row = 0; row < count; row++) {
            long key = words[row];
            long word = (key - min) >>> 6;
            long inRange = (word - bits.length) >> 63;
            words[row] = (bits[(int) (word & inRange)] >>> (key - min)) & inRange & 1;
        }
    }

    /** The slot that holds a value, or the empty one where it would go. */
    private int slotOf(Vector values, int row) {
        long hash = keys.type().isBytes()
                ? Hashing.ofBytes(seed, values.bytes(), values.start(row), values.end(row))
                : Hashing.ofWide(seed, values.getHigh(row), values.getLong(row));
        int mask = slots.length - 1;
        int slot = (int) (hash >>> 32) & mask;
        while (slots[slot] != 0 && keys.compare(slots[slot] - 1, values, row) != 0) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }
}
