package dev.anabranch.sort;

import dev.anabranch.key.Buckets;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import java.util.Arrays;
import org.agrona.collections.IntArrayList;

/**
 * Sorts row numbers by radix, keeping the order of rows that tie. It sorts by one {@linkplain Ordering rank} at a time,
 * and goes on to the next rank of the key, or the next key, only within stretches that tie; so a long shared prefix is
 * read once per row. For one thread.
 */
final class RowSorter {
    private static final int INSERTION_SORT_ROWS = 24;
    private static final int MAX_DIGIT_BITS = 11;

    /** The bits that two digits have beyond those that count the rows, so that they leave few ties. */
    private static final int SPARE_BITS = 5;

    private final KeyRanks keys;
    private final RankedRows ranked;

    /** Stretches of rows that tie before some depth of some key, each as its start, end, key and depth. */
    private final IntArrayList unsorted = new IntArrayList();

    private int[] lowStarts = Scratch.NO_INTS;
    private int[] highStarts = Scratch.NO_INTS;

    RowSorter(KeyRanks keys, RankedRows ranked) {
        this.keys = keys;
        this.ranked = ranked;
    }

    void sort(Batch batch) {
        refineLater(0, batch.rowCount(), 0, keys.firstDepth(0));
        while (!unsorted.isEmpty()) {
            int depth = unsorted.popInt();
            int key = unsorted.popInt();
            int to = unsorted.popInt();
            refine(batch, unsorted.popInt(), to, key, depth);
        }
    }

    private void refineLater(int from, int to, int key, int depth) {
        if (to - from > 1 && key < keys.keyCount()) {
            unsorted.pushInt(from);
            unsorted.pushInt(to);
            unsorted.pushInt(key);
            unsorted.pushInt(depth);
        }
    }

    private void refine(Batch batch, int from, int to, int key, int tiedDepth) {
        int[] rows = ranked.rows;
        int depth = keys.skipShared(batch, rows[from], batch, key, tiedDepth, Integer.MAX_VALUE, rows, from + 1, to);
        keys.load(batch, key, depth, rows, from, to, ranked.ranks);
        sortByRank(from, to);
        if (keys.isLast(key, depth)) {
            return;
        }
        for (int start = from, end; start < to; start = end) {
            end = ranked.endOfTie(start, to);
            if (end - start > 1 && keys.continues(key, depth, ranked.ranks[start])) {
                refineLater(start, end, key, keys.nextDepth(key, depth));
            } else if (end - start > 1) {
                refineLater(start, end, key + 1, keys.firstDepth(key + 1));
            }
        }
    }

    /** Sorts by the two leading digits in which ranks differ, then does the same where those tie. */
    private void sortByRank(int from, int to) {
        if (to - from <= INSERTION_SORT_ROWS) {
            insertionSort(from, to);
            return;
        } else if (ranked.endOfTie(from, to) == to) {
            return;
        }
        long[] ranks = ranked.ranks;
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int i = from; i < to; i++) {
            min = Math.min(min, ranks[i]);
            max = Math.max(max, ranks[i]);
        }
        int spanBits = Long.SIZE - Long.numberOfLeadingZeros(max - min);
        int countBits = Integer.SIZE - Integer.numberOfLeadingZeros(to - from);
        if (spanBits <= Math.min(MAX_DIGIT_BITS, countBits)) {
            sortByOneDigit(from, to, min, spanBits);
            return;
        }
        int wanted = spanBits <= countBits + 2 * SPARE_BITS ? spanBits : countBits + SPARE_BITS;
        int digitBits = Math.min(MAX_DIGIT_BITS, (wanted + 1) / 2);
        int shift = Math.max(0, spanBits - 2 * digitBits);
        sortByTwoDigits(from, to, min, shift, digitBits);
        if (shift > 0) {
            sortTies(from, to, min, shift);
        }
    }

    private void sortByOneDigit(int from, int to, long min, int bits) {
        lowStarts = zeros(lowStarts, bits);
        int[] starts = lowStarts;
        long[] ranks = ranked.ranks;
        for (int i = from; i < to; i++) {
            starts[(int) (ranks[i] - min)]++;
        }
        Buckets.countsToStarts(starts, 1 << bits, from);
        move(ranks, ranked.rows, ranked.movedRanks, ranked.movedRows, from, to, min, 0, bits, starts);
        System.arraycopy(ranked.movedRanks, from, ranks, from, to - from);
        System.arraycopy(ranked.movedRows, from, ranked.rows, from, to - from);
    }

    private void sortByTwoDigits(int from, int to, long min, int shift, int bits) {
        lowStarts = zeros(lowStarts, bits);
        highStarts = zeros(highStarts, bits);
        int[] low = lowStarts;
        int[] high = highStarts;
        long[] ranks = ranked.ranks;
        int mask = (1 << bits) - 1;
        for (int i = from; i < to; i++) {
            int digits = (int) ((ranks[i] - min) >>> shift);
            low[digits & mask]++;
            high[digits >>> bits]++;
        }
        Buckets.countsToStarts(low, 1 << bits, from);
        Buckets.countsToStarts(high, 1 << bits, from);
        move(ranks, ranked.rows, ranked.movedRanks, ranked.movedRows, from, to, min, shift, bits, low);
        move(ranked.movedRanks, ranked.movedRows, ranks, ranked.rows, from, to, min, shift + bits, bits, high);
    }

    private static int[] zeros(int[] reusable, int bits) {
        int[] counts = Scratch.atLeast(reusable, 1 << bits);
        Arrays.fill(counts, 0, 1 << bits, 0);
        return counts;
    }

    private static void move(
            long[] ranks,
            int[] rows,
            long[] movedRanks,
            int[] movedRows,
            int from,
            int to,
            long min,
            int shift,
            int bits,
            int[] starts) {
        int mask = (1 << bits) - 1;
        for (int i = from; i < to; i++) {
            long rank = ranks[i];
            int place = starts[(int) ((rank - min) >>> shift) & mask]++;
            movedRanks[place] = rank;
            movedRows[place] = rows[i];
        }
    }

    private void sortTies(int from, int to, long min, int shift) {
        for (int start = nextTie(from, to, min, shift), end; start < to; start = nextTie(end, to, min, shift)) {
            long digits = (ranked.ranks[start] - min) >>> shift;
            end = start + 2;
            while (end < to && (ranked.ranks[end] - min) >>> shift == digits) {
                end++;
            }
            sortByRank(start, end);
        }
    }

    /** The first place whose leading digits are also those of the next, or else {@code to}. */
    private int nextTie(int from, int to, long min, int shift) {
        long[] ranks = ranked.ranks;
        for (int i = from; i < to - 1; i++) {
            if (((ranks[i] - min) ^ (ranks[i + 1] - min)) >>> shift == 0) {
                return i;
            }
        }
        return to;
    }

    private void insertionSort(int from, int to) {
        long[] ranks = ranked.ranks;
        int[] rows = ranked.rows;
        for (int i = from + 1; i < to; i++) {
            long rank = ranks[i];
            int row = rows[i];
            int place = i;
            for (; place > from && ranks[place - 1] > rank; place--) {
                ranks[place] = ranks[place - 1];
                rows[place] = rows[place - 1];
            }
            ranks[place] = rank;
            rows[place] = row;
        }
    }
}
