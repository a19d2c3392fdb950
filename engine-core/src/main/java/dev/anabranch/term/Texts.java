package dev.anabranch.term;

import org.jspecify.annotations.Nullable;

/** Functions of text, as {@link Routine} describes them. Places and lengths are in code points. */
public final class Texts {
    static final int LEADING = 1;
    static final int TRAILING = 2;

    /** Far beyond any text, yet safe to add to another such number. */
    private static final long FAR = Long.MAX_VALUE / 4;

    private Texts() {}

    /** The part of the text that lies in a range, which may reach past either end. */
    public static void substring(TextSlot out, byte[] text, int start, int end, long place, long length) {
        long anchor = place < 0 ? Utf8.count(text, start, end) + place : place - 1;
        long sum = anchor + length;
        long other = ((anchor ^ sum) & (length ^ sum)) >= 0 ? sum : length < 0 ? -FAR : FAR;
        long first = Math.max(0, Math.min(anchor, other));
        int from = Utf8.forward(text, start, end, first);
        out.view(text, from, Utf8.forward(text, from, end, Math.max(0, Math.max(anchor, other)) - first));
    }

    public static void suffix(TextSlot out, byte[] text, int start, int end, long place) {
        out.view(
                text,
                place < 0
                        ? Utf8.backward(text, start, end, magnitude(place))
                        : Utf8.forward(text, start, end, place - 1),
                end);
    }

    public static void left(TextSlot out, byte[] text, int start, int end, long count) {
        out.view(
                text,
                start,
                count < 0 ? Utf8.backward(text, start, end, magnitude(count)) : Utf8.forward(text, start, end, count));
    }

    public static void right(TextSlot out, byte[] text, int start, int end, long count) {
        out.view(
                text,
                count < 0 ? Utf8.forward(text, start, end, magnitude(count)) : Utf8.backward(text, start, end, count),
                end);
    }

    private static long magnitude(long negative) {
        return -Math.max(negative, -FAR);
    }

    public static long byteLength(byte[] bytes, int start, int end) {
        return (long) end - start;
    }

    public static void upper(TextSlot out, byte[] text, int start, int end) {
        for (int at = flipAscii(out, text, start, end, 'a'); at < end; at += Utf8.width(text[at])) {
            out.appendCodePoint(Character.toUpperCase(Utf8.codePointAt(text, at)));
        }
    }

    public static void lower(TextSlot out, byte[] text, int start, int end) {
        for (int at = flipAscii(out, text, start, end, 'A'); at < end; at += Utf8.width(text[at])) {
            out.appendCodePoint(Character.toLowerCase(Utf8.codePointAt(text, at)));
        }
    }

    /** Writes the start of a text, as far as it is quick to, with the case of the 26 letters from {@code a} on flipped. */
    private static int flipAscii(TextSlot out, byte[] text, int start, int end, char a) {
        out.reserve(end - start);
        int at = Utf8.flipCase(text, start, end, a, out.bytes());
        out.extend(at - start);
        return at;
    }

    public static void trim(
            TextSlot out, byte[] text, int start, int end, byte[] set, int setStart, int setEnd, long sides) {
        strip(out, text, start, end, set, setStart, setEnd, sides);
    }

    public static void trimSpaces(TextSlot out, byte[] text, int start, int end, long sides) {
        strip(out, text, start, end, null, 0, 0, sides);
    }

    private static void strip(
            TextSlot out,
            byte[] text,
            int start,
            int end,
            byte @Nullable [] set,
            int setStart,
            int setEnd,
            long sides) {
        int from = start;
        int to = end;
        while ((sides & LEADING) != 0 && from < to && isAmong(text, from, set, setStart, setEnd)) {
            from += Utf8.width(text[from]);
        }
        while ((sides & TRAILING) != 0 && from < to) {
            int last = Utf8.backward(text, from, to, 1);
            if (!isAmong(text, last, set, setStart, setEnd)) {
                break;
            }
            to = last;
        }
        out.view(text, from, to);
    }

    /** Whether a code point is in a set or, without one, is a space. */
    private static boolean isAmong(byte[] text, int at, byte @Nullable [] set, int setStart, int setEnd) {
        return set == null
                ? Character.getType(Utf8.codePointAt(text, at)) == Character.SPACE_SEPARATOR
                : Utf8.indexOf(set, setStart, setEnd, text, at, at + Utf8.width(text[at])) >= 0;
    }

    public static void replace(
            TextSlot out,
            byte[] text,
            int start,
            int end,
            byte[] part,
            int partStart,
            int partEnd,
            byte[] with,
            int withStart,
            int withEnd) {
        int from = start;
        while (true) {
            int hit = partStart == partEnd ? -1 : Utf8.indexOf(text, from, end, part, partStart, partEnd);
            if (hit < 0) {
                break;
            }
            out.append(text, from, hit);
            out.append(with, withStart, withEnd);
            from = hit + partEnd - partStart;
        }
        out.append(text, from, end);
    }

    public static long position(byte[] part, int partStart, int partEnd, byte[] text, int start, int end) {
        int hit = Utf8.indexOf(text, start, end, part, partStart, partEnd);
        return hit < 0 ? 0 : Utf8.count(text, start, hit) + 1L;
    }

    public static long startsWith(byte[] text, int start, int end, byte[] part, int partStart, int partEnd) {
        return Comparisons.equalBytes(
                text, start, start + Math.min(end - start, partEnd - partStart), part, partStart, partEnd);
    }

    public static long endsWith(byte[] text, int start, int end, byte[] part, int partStart, int partEnd) {
        return Comparisons.equalBytes(
                text, Math.max(start, end - (partEnd - partStart)), end, part, partStart, partEnd);
    }

    public static long contains(byte[] text, int start, int end, byte[] part, int partStart, int partEnd) {
        return ~Utf8.indexOf(text, start, end, part, partStart, partEnd);
    }
}
