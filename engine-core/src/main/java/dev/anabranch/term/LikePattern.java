package dev.anabranch.term;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * A LIKE pattern, cut at each {@code %} into parts. The first and last are tied to the ends of the text, and each other
 * takes its leftmost place, which is never worse than a later one. So nothing backtracks.
 */
final class LikePattern {
    static final int NO_ESCAPE = -1;

    /** Stands for {@code _} in a part. UTF-8 never has this byte. */
    private static final byte ANY = -1;

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Part(byte[] bytes, int plainLength, int codePoints) {
        static Part of(byte[] bytes) {
            int plainLength = 0;
            while (plainLength < bytes.length && bytes[plainLength] != ANY) {
                plainLength++;
            }
            return new Part(bytes, plainLength, Utf8.count(bytes, 0, bytes.length));
        }

        boolean isPlain() {
            return plainLength == bytes.length;
        }

        /** Where a match that starts here ends, or -1. */
        int matchAt(byte[] text, int start, int end) {
            int at = start;
            for (byte wanted : bytes) {
                if (at >= end || (wanted != ANY && wanted != text[at])) {
                    return -1;
                }
                at += wanted == ANY ? Utf8.width(text[at]) : 1;
            }
            return at;
        }

        /** Where the leftmost match ends, or -1. */
        int find(byte[] text, int start, int end) {
            if (isPlain()) {
                int at = Utf8.indexOf(text, start, end, bytes, 0, bytes.length);
                return at < 0 ? -1 : at + bytes.length;
            }
            for (int at = start; at < end; at += Utf8.width(text[at])) {
                at = Utf8.indexOf(text, at, end, bytes, 0, plainLength);
                int after = at < 0 ? -1 : matchAt(text, at, end);
                if (at < 0 || after >= 0) {
                    return after;
                }
            }

            return -1;
        }
    }

    private final Part[] parts;

    LikePattern(byte[] pattern, int start, int end, int escape) {
        List<Part> found = new ArrayList<>();
        ByteArrayOutputStream part = new ByteArrayOutputStream();
        for (int at = start; at < end; at += Utf8.width(pattern[at])) {
            if (Utf8.codePointAt(pattern, at) == escape) {
                at += Utf8.width(pattern[at]);
                if (at == end) {
                    throw new QueryException(
                            ErrorCategory.INVALID_VALUE,
                            "a LIKE pattern ends with its escape character; write it twice");
                }
                part.write(pattern, at, Utf8.width(pattern[at]));
            } else if (pattern[at] == '_') {
                part.write(ANY);
            } else if (pattern[at] != '%') {
                part.write(pattern, at, Utf8.width(pattern[at]));
            } else if (found.isEmpty() || part.size() > 0) {
                found.add(Part.of(part.toByteArray()));
                part.reset();
            }
        }
        found.add(Part.of(part.toByteArray()));
        parts = found.toArray(Part[]::new);
    }

    /** The longest part that is worth searching many values for at once; empty if there is none. */
    byte[] landmark() {
        byte[] longest = {};
        for (int i = 1; i < parts.length - 1 && parts[0].bytes.length == 0; i++) {
            if (parts[i].isPlain() && parts[i].bytes.length > longest.length) {
                longest = parts[i].bytes;
            }
        }
        return longest;
    }

    boolean matches(byte[] text, int start, int end) {
        int at = parts[0].matchAt(text, start, end);
        if (at < 0 || parts.length == 1) {
            return at == end;
        }
        Part last = parts[parts.length - 1];
        int limit = last.isPlain() ? end - last.bytes.length : Utf8.backward(text, at, end, last.codePoints);
        if (limit < at || last.matchAt(text, limit, end) != end) {
            return false;
        }
        for (int i = 1; i < parts.length - 1 && at >= 0; i++) {
            at = parts[i].find(text, at, limit);
        }
        return at >= 0;
    }
}
