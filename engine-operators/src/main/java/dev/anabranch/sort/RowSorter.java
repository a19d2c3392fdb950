package dev.anabranch.sort;

import dev.anabranch.key.Buckets;
import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.store.RowStore;
import dev.anabranch.type.Ordering;
import dev.anabranch.vector.Scratch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/**
 * Sorts the addresses of a store's rows by radix. It sorts by one {@linkplain Ordering rank} at a time, and goes on to
 * the next rank of the key, or the next key, only within stretches that tie; so no two rows are ever compared, and a
 * long shared prefix is read once per row. For one thread.
 */
public final class RowSorter {
    private static final int BYTES_PER_ROW = 2 * (Integer.BYTES + Long.BYTES);
    private static final int INSERTION_SORT_ROWS = 32;
    private static final int MAX_DIGIT_BITS = 11;

    /** Rows that tie on all keys before {@code key}, and on its ranks before {@code depth}. */
    private record Stretch(int from, int to, int key, int depth) {}

    private final KeyRanks keys;
    private final MemoryAccount memory;
    private final Deque<Stretch> unsorted = new ArrayDeque<>();
    private final List<int[]> countsByLevel = new ArrayList<>();
    private int[] addresses = Scratch.NO_INTS;
    private long[] ranks = Scratch.NO_LONGS;
    private int[] movedAddresses = Scratch.NO_INTS;
    private long[] movedRanks = Scratch.NO_LONGS;

    public RowSorter(KeyRanks keys, MemoryAccount memory) {
        this.keys = keys;
        this.memory = memory;
    }

    /** The array in which to list this many rows, and in which {@link #sort} leaves them in order. */
    int[] addresses(int count) {
        if (addresses.length < count) {
            memory.reserve((long) BYTES_PER_ROW * (count - addresses.length));
            addresses = new int[count];
            ranks = new long[count];
            movedAddresses = new int[count];
            movedRanks = new long[count];
        }
        return addresses;
    }

    void sort(RowStore store, int count) {
        refineLater(0, count, 0, keys.firstDepth(0));
        while (!unsorted.isEmpty()) {
            refine(store, unsorted.pop());
        }
    }

    public void close() {
        memory.release((long) BYTES_PER_ROW * addresses.length);
    }

    private void refineLater(int from, int to, int key, int depth) {
        if (to - from > 1 && key < keys.keyCount()) {
            unsorted.push(new Stretch(from, to, key, depth));
        }
    }

    private void refine(RowStore store, Stretch stretch) {
        int key = stretch.key;
        int to = stretch.to;
        keys.load(store, key, stretch.depth, addresses, stretch.from, to, ranks);
        sortByRank(stretch.from, to, 0);
        if (keys.isLast(key, stretch.depth)) {
            return;
        }
        for (int start = stretch.from, end; start < to; start = end) {
            end = endOfTie(start, to);
            if (keys.continues(key, stretch.depth, ranks[start])) {
                refineLater(start, end, key, stretch.depth + 1);
            } else {
                refineLater(start, end, key + 1, keys.firstDepth(key + 1));
            }
        }
    }

    private int endOfTie(int from, int to) {
        long rank = ranks[from];
        for (int i = from + 1; i < to; i++) {
            if (ranks[i] != rank) {
                return i;
            }
        }
        return to;
    }

    /** Distributes by the leading bits in which ranks differ, then does the same within each bucket. */
    private void sortByRank(int from, int to, int level) {
        if (to - from <= INSERTION_SORT_ROWS) {
            insertionSort(from, to);
            return;
        }
        if (endOfTie(from, to) == to) {
            return;
        }
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int i = from; i < to; i++) {
            min = Math.min(min, ranks[i]);
            max = Math.max(max, ranks[i]);
        }
        int digitBits = Math.min(MAX_DIGIT_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(to - from));
        int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(max - min) - digitBits);
        int[] ends = distribute(from, to, min, shift, 1 << digitBits, level);
        for (int bucket = 0, start = from; shift > 0 && start < to; start = ends[bucket++]) {
            if (ends[bucket] - start > 1) {
                sortByRank(start, ends[bucket], level + 1);
            }
        }
    }

    private int[] distribute(int from, int to, long min, int shift, int buckets, int level) {
        if (level == countsByLevel.size()) {
            countsByLevel.add(Scratch.NO_INTS);
        }
        int[] next = Scratch.atLeast(countsByLevel.get(level), buckets);
        countsByLevel.set(level, next);
        Arrays.fill(next, 0, buckets, 0);
        for (int i = from; i < to; i++) {
            next[(int) ((ranks[i] - min) >>> shift)]++;
        }
        Buckets.countsToStarts(next, buckets, from);
        for (int i = from; i < to; i++) {
            int place = next[(int) ((ranks[i] - min) >>> shift)]++;
            movedRanks[place] = ranks[i];
            movedAddresses[place] = addresses[i];
        }
        System.arraycopy(movedRanks, from, ranks, from, to - from);
        System.arraycopy(movedAddresses, from, addresses, from, to - from);
        return next;
    }

    private void insertionSort(int from, int to) {
        for (int i = from + 1; i < to; i++) {
            long rank = ranks[i];
            int address = addresses[i];
            int place = i;
            for (; place > from && ranks[place - 1] > rank; place--) {
                ranks[place] = ranks[place - 1];
                addresses[place] = addresses[place - 1];
            }
            ranks[place] = rank;
            addresses[place] = address;
        }
    }
}
