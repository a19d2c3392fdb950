package dev.anabranch.term;

import dev.anabranch.error.Limits;
import dev.anabranch.memory.WorkingMemory;
import dev.anabranch.vector.TextCopy;
import dev.anabranch.vector.VectorBuffer;
import java.util.Arrays;

/** Where a routine leaves a text result, so that none allocates: a view of an operand, or bytes of its own. */
public final class TextSlot {
    private byte[] own = new byte[128];
    private byte[] bytes = own;
    private int start;
    private int end;

    /** Writes a row of a buffer that has a place for it. Rows are written in order. */
    public static void store(VectorBuffer out, int row, byte[] text, int start, int end) {
        int[] offsets = out.offsets();
        int at = offsets[row];
        int length = end - start;
        TextCopy.append(text, start, out.bytes((long) at + length), at, length);
        offsets[row + 1] = at + length;
    }

    public byte[] bytes() {
        return bytes;
    }

    public int start() {
        return start;
    }

    public int end() {
        return end;
    }

    /** Makes the result empty, ready for appending. */
    public void clear() {
        view(own, 0, 0);
    }

    @SuppressWarnings("ReferenceEquality")
    void view(byte[] text, int from, int to) {
        // Storing a reference runs the collector's barriers, and the array is seldom another.
        if (bytes != text) {
            bytes = text;
        }
        start = from;
        end = to;
    }

    void append(byte[] text, int from, int to) {
        int at = extend(to - from);
        TextCopy.append(text, from, own, at, to - from);
    }

    void append(String ascii) {
        for (int i = 0; i < ascii.length(); i++) {
            appendCodePoint(ascii.charAt(i));
        }
    }

    void appendCodePoint(int codePoint) {
        if (codePoint < 0x80) {
            int at = extend(1);
            own[at] = (byte) codePoint;
            return;
        }
        int width = codePoint < 0x800 ? 2 : codePoint < 0x10000 ? 3 : 4;
        int at = extend(width);
        own[at] = (byte) ((0xFF00 >> width) | (codePoint >> (6 * (width - 1))));
        for (int i = 1; i < width; i++) {
            own[at + i] = (byte) (0x80 | ((codePoint >> (6 * (width - 1 - i))) & 0x3F));
        }
    }

    /** Adds bytes that the caller then writes, and returns the first of them. */
    int extend(int length) {
        reserve(length);
        end += length;
        return end - length;
    }

    /** Makes room for so many more bytes, and for a word that reaches past them. */
    void reserve(int length) {
        if (length > own.length - Long.BYTES - end) {
            Limits.VALUE_BYTES.check((long) end + length);
            int grown = Long.BYTES + Math.min(Limits.VALUE_BYTES.most(), Math.max(end + length, 2 * own.length));
            WorkingMemory.grow(own.length, grown);
            own = Arrays.copyOf(own, grown);
            bytes = own;
        }
    }
}
