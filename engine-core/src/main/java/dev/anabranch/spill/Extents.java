package dev.anabranch.spill;

import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/** Hands out stretches of a file: the smallest free one that fits, or else its end. Not thread-safe. */
final class Extents {
    private record Free(long start, long length) {}

    private final TreeMap<Long, Free> byStart = new TreeMap<>();
    private final TreeSet<Free> bySize =
            new TreeSet<>(Comparator.comparingLong(Free::length).thenComparingLong(Free::start));
    private long end;

    /** Where the last stretch in use ends. */
    long end() {
        return end;
    }

    long allocate(long length) {
        Free fitting = bySize.ceiling(new Free(0, length));
        if (fitting == null) {
            end += length;
            return end - length;
        }
        remove(fitting);
        if (fitting.length > length) {
            add(new Free(fitting.start + length, fitting.length - length));
        }
        return fitting.start;
    }

    void free(long start, long length) {
        long from = start;
        long to = start + length;
        Map.Entry<Long, Free> before = byStart.lowerEntry(from);
        if (before != null && before.getKey() + before.getValue().length == from) {
            from = remove(before.getValue()).start;
        }
        Free after = byStart.get(to);
        if (after != null) {
            to += remove(after).length;
        }
        if (to == end) {
            end = from;
        } else {
            add(new Free(from, to - from));
        }
    }

    private void add(Free free) {
        byStart.put(free.start, free);
        bySize.add(free);
    }

    private Free remove(Free free) {
        byStart.remove(free.start);
        bySize.remove(free);
        return free;
    }
}
