package dev.anabranch.spill;

import dev.anabranch.vector.Form;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Writes words as their distances from the first, in the fewest of 0, 1, 2, 4 or 8 bytes that hold them all. That
 * costs much less than the bytes that it saves would cost to write.
 */
final class WordPacker {
    /** What it writes besides the words. */
    static final int HEADER_BYTES = 1 + Long.BYTES;

    private static final VarHandle SHORTS =
            MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.nativeOrder());
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());

    private WordPacker() {}

    static void pack(long[] words, int count, ByteBuffer page) {
        long base = count == 0 ? 0 : words[0];
        long magnitudes = 0;
        long differences = 0;
        for (int i = 0; i < count; i++) {
            long distance = words[i] - base;
            magnitudes |= distance ^ (distance >> 63);
            differences |= distance;
        }
        int width = differences == 0 ? 0 : Form.holding(0, magnitudes).bits() / Byte.SIZE;
        page.put((byte) width).putLong(base);
        byte[] bytes = page.array();
        int at = page.arrayOffset() + page.position();
        if (width == Long.BYTES) {
            page.asLongBuffer().put(words, 0, count);
        }
        for (int i = 0; width == Integer.BYTES && i < count; i++) {
            INTS.set(bytes, at + Integer.BYTES * i, (int) (words[i] - base));
        }
        for (int i = 0; width == Short.BYTES && i < count; i++) {
            SHORTS.set(bytes, at + Short.BYTES * i, (short) (words[i] - base));
        }
        for (int i = 0; width == Byte.BYTES && i < count; i++) {
            bytes[at + i] = (byte) (words[i] - base);
        }
        page.position(page.position() + width * count);
    }

    static void unpack(ByteBuffer page, long[] words, int first, int count) {
        int width = page.get();
        long base = page.getLong();
        byte[] bytes = page.array();
        int at = page.arrayOffset() + page.position();
        if (width == Long.BYTES) {
            page.asLongBuffer().get(words, first, count);
        } else if (width == 0) {
            Arrays.fill(words, first, first + count, base);
        }
        for (int i = 0; width == Integer.BYTES && i < count; i++) {
            words[first + i] = base + (int) INTS.get(bytes, at + Integer.BYTES * i);
        }
        for (int i = 0; width == Short.BYTES && i < count; i++) {
            words[first + i] = base + (short) SHORTS.get(bytes, at + Short.BYTES * i);
        }
        for (int i = 0; width == Byte.BYTES && i < count; i++) {
            words[first + i] = base + bytes[at + i];
        }
        page.position(page.position() + width * count);
    }
}
