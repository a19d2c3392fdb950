package dev.anabranch.sort;

import dev.anabranch.key.Buckets;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/**
 * Lists rows by where they fall among sorted splitters. Bucket {@code 2s} has the rows just before splitter {@code s},
 * and bucket {@code 2s + 1} those that tie with it but with no earlier one. Like {@link RowSorter} it works a rank at a
 * time, and reads on only for rows that tie with a splitter. For one thread.
 */
final class Partitioner {
    /** Rows that tie, before this depth of this key, with each other and with some splitters. */
    private record Stretch(int from, int to, int firstSplitter, int endSplitter, int key, int depth) {}

    private final KeyRanks keys;
    private final RankedRows ranked;
    private final RankSearch search = new RankSearch();
    private final Deque<Stretch> pending = new ArrayDeque<>(0);
    private int[] splitterRows = Scratch.NO_INTS;
    private long[] splitterRanks = Scratch.NO_LONGS;
    private int[] ends = Scratch.NO_INTS;

    Partitioner(KeyRanks keys, RankedRows ranked) {
        this.keys = keys;
        this.ranked = ranked;
    }

    /** Returns where each bucket starts in the list, and last where the list ends. */
    int[] partition(Batch batch, Batch splitters) {
        int count = splitters.rowCount();
        splitterRows = Scratch.allRows(splitterRows, count);
        splitterRanks = Scratch.atLeast(splitterRanks, count);
        ends = Scratch.atLeast(ends, 2 * count + 1);
        int[] sizes = new int[2 * count + 2];
        pending.push(new Stretch(0, batch.rowCount(), 0, count, 0, keys.firstDepth(0)));
        while (!pending.isEmpty()) {
            Stretch stretch = pastShared(pending.pop(), batch, splitters);
            int first = stretch.firstSplitter;
            keys.load(splitters, stretch.key, stretch.depth, splitterRows, first, stretch.endSplitter, splitterRanks);
            keys.load(batch, stretch.key, stretch.depth, ranked.rows, stretch.from, stretch.to, ranked.ranks);
            search.among(splitterRanks, first, stretch.endSplitter);
            distribute(stretch.from, stretch.to);
            settle(stretch, sizes);
        }
        Buckets.countsToStarts(sizes, sizes.length, 0);
        return sizes;
    }

    private Stretch pastShared(Stretch stretch, Batch batch, Batch splitters) {
        int first = stretch.firstSplitter;
        int end = stretch.endSplitter;
        int key = stretch.key;
        int most = keys.skipShared(
                splitters, first, splitters, key, stretch.depth, Integer.MAX_VALUE, splitterRows, end - 1, end);
        int depth = keys.skipShared(
                splitters, first, batch, key, stretch.depth, most, ranked.rows, stretch.from, stretch.to);
        return new Stretch(stretch.from, stretch.to, first, end, key, depth);
    }

    /** Orders rows by their place among the splitters' ranks, and notes where each place ends. */
    private void distribute(int from, int to) {
        int[] next = ends;
        int placeCount = search.placeCount();
        Arrays.fill(next, 0, placeCount, 0);
        long[] places = ranked.ranks;
        if (ranked.endOfTie(from, to) == to) {
            search.place(places, from, from + 1);
            Arrays.fill(next, 0, (int) places[from], from);
            next[(int) places[from]] = to;
            return;
        }
        search.place(places, from, to);
        // One place is counted in a register: under skew, a counter in memory would make each row wait for the last.
        int hot = (int) places[(from + to) >>> 1];
        int nextOfHot = 0;
        for (int i = from; i < to; i++) {
            if (places[i] == hot) {
                nextOfHot++;
            } else {
                next[(int) places[i]]++;
            }
        }
        next[hot] = nextOfHot;
        Buckets.countsToStarts(next, placeCount, from);
        nextOfHot = next[hot];
        int[] rows = ranked.rows;
        int[] moved = ranked.movedRows;
        for (int i = from; i < to; i++) {
            moved[places[i] == hot ? nextOfHot++ : next[(int) places[i]]++] = rows[i];
        }
        next[hot] = nextOfHot;
        System.arraycopy(moved, from, rows, from, to - from);
    }

    /** Counts the rows whose bucket is now known, and leaves the others for their next rank. */
    private void settle(Stretch stretch, int[] sizes) {
        int key = stretch.key;
        for (int place = 0, start = stretch.from; start < stretch.to; start = ends[place++]) {
            int splitter = search.firstIndex(place / 2);
            if (place % 2 == 0 || ends[place] == start) {
                sizes[2 * splitter] += ends[place] - start;
                continue;
            }
            boolean goesOn = keys.continues(key, stretch.depth, splitterRanks[splitter]);
            if (!goesOn && key + 1 == keys.keyCount()) {
                sizes[2 * splitter + 1] += ends[place] - start;
            } else {
                pending.push(new Stretch(
                        start,
                        ends[place],
                        splitter,
                        search.firstIndex(place / 2 + 1),
                        goesOn ? key : key + 1,
                        goesOn ? keys.nextDepth(key, stretch.depth) : keys.firstDepth(key + 1)));
            }
        }
    }
}
