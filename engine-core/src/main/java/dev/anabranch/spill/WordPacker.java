package dev.anabranch.spill;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Writes words as their distances from the first, in the fewest bytes that hold them all. That costs much less than
 * the bytes that it saves would cost to write. A distance is moved as the top bytes of a whole word, whose other bytes
 * overlap earlier distances or the header.
 */
final class WordPacker {
    /** What it writes besides the words. */
    static final int HEADER_BYTES = 1 + Long.BYTES;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private WordPacker() {}

    static void pack(long[] words, int count, ByteBuffer page) {
        long base = count == 0 ? 0 : words[0];
        int width = widthOf(words, count, base);
        int start = page.position() + HEADER_BYTES;
        if (width == Long.BYTES) {
            page.slice(start, width * count).order(page.order()).asLongBuffer().put(words, 0, count);
        } else if (width > 0) {
            byte[] bytes = page.array();
            int first = page.arrayOffset() + start + width - Long.BYTES;
            int shift = Long.SIZE - Byte.SIZE * width;
            for (int i = count - 1; i >= 0; i--) {
                WORDS.set(bytes, first + width * i, (words[i] - base) << shift);
            }
        }
        page.put((byte) width).putLong(base).position(start + width * count);
    }

    private static int widthOf(long[] words, int count, long base) {
        long bits = 0;
        for (int i = 0; i < count; i++) {
            long distance = words[i] - base;
            bits |= distance ^ (distance << 1);
        }
        return Long.BYTES - Long.numberOfLeadingZeros(bits) / Byte.SIZE;
    }

    static void unpack(ByteBuffer page, long[] words, int from, int count) {
        int width = page.get();
        long base = page.getLong();
        if (width == Long.BYTES) {
            page.asLongBuffer().get(words, from, count);
        } else if (width == 0) {
            Arrays.fill(words, from, from + count, base);
        } else {
            byte[] bytes = page.array();
            int first = page.arrayOffset() + page.position() + width - Long.BYTES;
            int shift = Long.SIZE - Byte.SIZE * width;
            for (int i = 0; i < count; i++) {
                words[from + i] = base + ((long) WORDS.get(bytes, first + width * i) >> shift);
            }
        }
        page.position(page.position() + width * count);
    }
}
