package dev.anabranch.term;

import dev.anabranch.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.stream.IntStream;

/** Steps through and searches valid UTF-8, in which a match of bytes is always a match of whole code points. */
final class Utf8 {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = ONES << 7;

    private Utf8() {}

    /** The bytes of the code point that starts with this one. */
    static int width(byte lead) {
        return lead >= 0 ? 1 : Integer.numberOfLeadingZeros(~lead) - 24;
    }

    static int codePointAt(byte[] text, int at) {
        int width = width(text[at]);
        int codePoint = width == 1 ? text[at] : text[at] & (0x7F >> width);
        for (int i = 1; i < width; i++) {
            codePoint = (codePoint << 6) | (text[at + i] & 0x3F);
        }
        return codePoint;
    }

    /** Whether the first texts lie one after another. The offsets under a NULL may run backward. */
    static boolean liesInOrder(Vector texts, int count) {
        return texts.isFlat()
                && (!texts.mayHaveNulls()
                        || IntStream.range(0, count).allMatch(row -> texts.start(row) <= texts.end(row)));
    }

    static boolean isAscii(byte[] text, int start, int end) {
        int at = start;
        for (; at <= end - 4 * Long.BYTES; at += 4 * Long.BYTES) {
            long all = (long) WORDS.get(text, at)
                    | (long) WORDS.get(text, at + Long.BYTES)
                    | (long) WORDS.get(text, at + 2 * Long.BYTES)
                    | (long) WORDS.get(text, at + 3 * Long.BYTES);
            if ((all & HIGH_BITS) != 0) {
                return false;
            }
        }
        return count(text, at, end) == end - at;
    }

    static int count(byte[] text, int start, int end) {
        int count = end - start;
        int at = start;
        for (; at < end - Long.BYTES; at += Long.BYTES) {
            count -= Long.bitCount(continuations(text, at));
        }
        if (at < end && at <= text.length - Long.BYTES) {
            return count - Long.bitCount(continuations(text, at) << (Byte.SIZE * (at + Long.BYTES - end)));
        }

        for (; at < end; at++) {
            count -= continues(text[at]) ? 1 : 0;
        }
        return count;
    }

    /**
     * Copies ASCII text, eight bytes at a time, with the case of the 26 letters from {@code a} on flipped, and returns
     * how far it got. The copy needs seven bytes to spare.
     */
    static int flipCase(byte[] text, int start, int end, char a, byte[] copy) {
        int at = start;
        for (; at < end && at <= text.length - Long.BYTES; at += Long.BYTES) {
            long word = (long) WORDS.get(text, at) & (-1L >>> (Byte.SIZE * Math.max(0, at + Long.BYTES - end)));
            if ((word & HIGH_BITS) != 0) {
                break;
            }
            long letters = (word + ONES * (0x80 - a)) & ~(word + ONES * (0x80 - a - 26)) & HIGH_BITS;
            WORDS.set(copy, at - start, word ^ (letters >>> 2));
        }
        return Math.min(at, end);
    }

    /** A bit for each of eight bytes that does not start a code point. */
    private static long continuations(byte[] text, int at) {
        long word = (long) WORDS.get(text, at);
        return word & ~(word << 1) & HIGH_BITS;
    }

    private static boolean continues(byte value) {
        return value < -64;
    }

    /** Where the text is after so many code points, or its end. */
    static int forward(byte[] text, int start, int end, long codePoints) {
        int at = start;
        long left = codePoints;
        for (; left >= Long.BYTES && at <= end - Long.BYTES; at += Long.BYTES) {
            left -= Long.BYTES - Long.bitCount(continuations(text, at));
        }
        while (at < end && continues(text[at])) {
            at++;
        }
        for (; left > 0 && at < end; left--) {
            at += width(text[at]);
        }
        return at;
    }

    /** Where the last so many code points begin, or the text's start. */
    static int backward(byte[] text, int start, int end, long codePoints) {
        int at = end;
        for (long left = codePoints; left > 0 && at > start; ) {
            left -= continues(text[--at]) ? 0 : 1;
        }
        return at;
    }

    /** Where a part first occurs, or -1. It tries eight places at a time for the part's first and last byte. */
    static int indexOf(byte[] text, int start, int end, byte[] part, int partStart, int partEnd) {
        int length = partEnd - partStart;
        if (length == 0) {
            return start;
        }
        long firsts = ONES * (part[partStart] & 0xFF);
        long lasts = ONES * (part[partEnd - 1] & 0xFF);
        int lastPlace = end - length;
        int at = start;
        // A word may reach past the end of the text, as long as it stays within the array.
        for (int lastWord = Math.min(lastPlace, text.length - length - 7); at <= lastWord; at += Long.BYTES) {
            long differences =
                    ((long) WORDS.get(text, at) ^ firsts) | ((long) WORDS.get(text, at + length - 1) ^ lasts);
            for (long zeros = (differences - ONES) & ~differences & HIGH_BITS; zeros != 0; zeros &= zeros - 1) {
                int place = at + (Long.numberOfTrailingZeros(zeros) >>> 3);
                if (place <= lastPlace && startsAt(text, place, part, partStart, length)) {
                    return place;
                }
            }
        }
        for (; at <= lastPlace; at++) {
            if (startsAt(text, at, part, partStart, length)) {
                return at;
            }
        }
        return -1;
    }

    private static boolean startsAt(byte[] text, int at, byte[] part, int partStart, int length) {
        int same = 0;
        while (same < length && text[at + same] == part[partStart + same]) {
            same++;
        }
        return same == length;
    }
}
