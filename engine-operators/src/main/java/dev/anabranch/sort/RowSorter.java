package dev.anabranch.sort;

import dev.anabranch.key.Buckets;
import dev.anabranch.key.RowOrder;
import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.store.RowStore;
import dev.anabranch.type.Ordering;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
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
final class RowSorter {
    private static final int BYTES_PER_ROW = 2 * (Integer.BYTES + Long.BYTES);
    private static final int INSERTION_SORT_ROWS = 32;
    private static final int MAX_DIGIT_BITS = 11;

    /** Rows that tie on all keys before {@code key}, and on its first {@code depth} ranks. */
    private record Stretch(int from, int to, int key, int depth) {}

    private final RowOrder order;
    private final MemoryAccount memory;
    private final Deque<Stretch> unsorted = new ArrayDeque<>();
    private final List<int[]> countsByLevel = new ArrayList<>();
    private int[] addresses = Scratch.NO_INTS;
    private long[] ranks = Scratch.NO_LONGS;
    private int[] movedAddresses = Scratch.NO_INTS;
    private long[] movedRanks = Scratch.NO_LONGS;

    RowSorter(RowOrder order, MemoryAccount memory) {
        this.order = order;
        this.memory = memory;
    }

    /** The addresses of all rows in order, valid until the next call. */
    int[] sort(RowStore store) {
        int count = (int) store.rowCount();
        if (addresses.length < count) {
            memory.reserve((long) BYTES_PER_ROW * (count - addresses.length));
            addresses = new int[count];
            ranks = new long[count];
            movedAddresses = new int[count];
            movedRanks = new long[count];
        }
        store.list(0, store.pageCount(), addresses, 0, count);
        refineLater(0, count, 0, 0);
        while (!unsorted.isEmpty()) {
            refine(store, unsorted.pop());
        }
        return addresses;
    }

    void close() {
        memory.release((long) BYTES_PER_ROW * addresses.length);
    }

    private void refineLater(int from, int to, int key, int depth) {
        if (to - from > 1 && key < order.keyCount()) {
            unsorted.push(new Stretch(from, to, key, depth));
        }
    }

    private void refine(RowStore store, Stretch stretch) {
        int column = order.column(stretch.key);
        SortKey key = order.key(stretch.key);
        int from = stretch.from;
        int to = stretch.to;
        if (stretch.depth == 0 && store.layout().isNullable(column)) {
            int middle = partitionNulls(store, column, from, to, key.nullsFirst());
            refineLater(key.nullsFirst() ? from : middle, key.nullsFirst() ? middle : to, stretch.key + 1, 0);
            from = key.nullsFirst() ? middle : from;
            to = key.nullsFirst() ? to : middle;
        }
        Type type = store.layout().type(column);
        long flip = key.descending() ? -1 : 0;
        loadRanks(store, column, stretch.depth, from, to, flip);
        sortByRank(from, to, 0);
        if (type.isBytes() || type.isWide() || stretch.key + 1 < order.keyCount()) {
            for (int start = from, end = from + 1; start < to; start = end++) {
                while (end < to && ranks[end] == ranks[start]) {
                    end++;
                }
                boolean goesOn =
                        type.isBytes() ? Ordering.continues(ranks[start] ^ flip) : type.isWide() && stretch.depth == 0;
                refineLater(start, end, goesOn ? stretch.key : stretch.key + 1, goesOn ? stretch.depth + 1 : 0);
            }
        }
    }

    /** Moves the NULLs to one end, and returns where the second part starts. */
    private int partitionNulls(RowStore store, int column, int from, int to, boolean nullsFirst) {
        int middle = from;
        for (int i = from; i < to; i++) {
            int address = addresses[i];
            if (store.isNull(address, column) == nullsFirst) {
                addresses[i] = addresses[middle];
                addresses[middle++] = address;
            }
        }
        return middle;
    }

    private void loadRanks(RowStore store, int column, int depth, int from, int to, long flip) {
        Type type = store.layout().type(column);
        if (type.isBytes()) {
            for (int i = from; i < to; i++) {
                ranks[i] = store.rankOfBytes(addresses[i], column, depth * Ordering.BYTES_PER_RANK) ^ flip;
            }
            return;
        }
        // A wide decimal is ranked by its high word and then by its low word, which is unsigned.
        int word = store.layout().word(column) + (type.isWide() && depth == 0 ? 1 : 0);
        long mask = depth == 0 ? flip : flip ^ Long.MIN_VALUE;
        store.readWords(addresses, from, to - from, word, ranks, from);
        for (int i = from; i < to; i++) {
            ranks[i] = (type.isDouble() ? Ordering.rankOfBits(ranks[i]) : ranks[i]) ^ mask;
        }
    }

    /** Distributes by the leading bits in which ranks differ, then does the same within each bucket. */
    private void sortByRank(int from, int to, int level) {
        if (to - from <= INSERTION_SORT_ROWS) {
            insertionSort(from, to);
            return;
        }
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int i = from; i < to; i++) {
            min = Math.min(min, ranks[i]);
            max = Math.max(max, ranks[i]);
        }
        if (min == max) {
            return;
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
