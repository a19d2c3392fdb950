package dev.anabranch.sort;

import dev.anabranch.key.Buckets;
import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.store.RowStore;
import dev.anabranch.vector.Scratch;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/**
 * Rearranges the rows of a chunk, in place and in cache, by where they fall among sorted splitters. Bucket {@code 2s}
 * has the rows just before splitter {@code s}, and bucket {@code 2s + 1} those that tie with it. Like {@link
 * RowSorter} it works a rank at a time, and reads on only for rows that tie with a splitter. For one thread at a time.
 */
final class Partitioner {
    private static final int BYTES_PER_ROW = 4 * Integer.BYTES + Long.BYTES;

    /** Rows that tie, before this depth of this key, with each other and with some splitters. */
    private record Stretch(int from, int to, int firstSplitter, int endSplitter, int key, int depth) {}

    private final KeyRanks keys;
    private final MemoryAccount memory;
    private final RowStore splitterStore;
    private final int[] splitters;
    private final long[] splitterRanks;
    private final RankSearch search = new RankSearch();
    private final Deque<Stretch> pending = new ArrayDeque<>();
    private final int[] ends;
    private int[] slots = Scratch.NO_INTS;
    private int[] addresses = Scratch.NO_INTS;
    private int[] moved = Scratch.NO_INTS;
    private int[] places = Scratch.NO_INTS;
    private long[] ranks = Scratch.NO_LONGS;

    Partitioner(KeyRanks keys, RowStore splitterStore, int[] splitters, MemoryAccount memory) {
        this.keys = keys;
        this.memory = memory;
        this.splitterStore = splitterStore;
        this.splitters = splitters;
        splitterRanks = new long[splitters.length];
        ends = new int[2 * splitters.length + 1];
    }

    void partition(RowStore store, StoredChunk chunk) {
        int count = chunk.rowCount();
        if (slots.length < count) {
            memory.reserve((long) BYTES_PER_ROW * (count - slots.length));
            slots = new int[count];
            addresses = new int[count];
            moved = new int[count];
            places = new int[count];
            ranks = new long[count];
        }
        chunk.list(store, 0, 1, slots, 0);
        System.arraycopy(slots, 0, addresses, 0, count);
        int[] sizes = new int[ends.length + 1];
        pending.push(new Stretch(0, count, 0, splitters.length, 0, keys.firstDepth(0)));
        while (!pending.isEmpty()) {
            divide(store, pending.pop(), sizes);
        }
        for (int word = 0; word < store.layout().width(); word++) {
            store.readWords(addresses, 0, count, word, ranks, 0);
            for (int i = 0; i < count; i++) {
                store.setWord(slots[i], word, ranks[i]);
            }
        }
        Buckets.countsToStarts(sizes, sizes.length, 0);
        chunk.divide(sizes, slots);
    }

    void close() {
        memory.release((long) BYTES_PER_ROW * slots.length);
    }

    private void divide(RowStore store, Stretch stretch, int[] sizes) {
        int key = stretch.key;
        int first = stretch.firstSplitter;
        keys.load(splitterStore, key, stretch.depth, splitters, first, stretch.endSplitter, splitterRanks);
        keys.load(store, key, stretch.depth, addresses, stretch.from, stretch.to, ranks);
        search.among(splitterRanks, first, stretch.endSplitter);
        search.place(ranks, stretch.from, stretch.to, places);
        distribute(stretch.from, stretch.to, search.placeCount());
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
                        goesOn ? stretch.depth + 1 : keys.firstDepth(key + 1)));
            }
        }
    }

    private void distribute(int from, int to, int placeCount) {
        int[] next = ends;
        Arrays.fill(next, 0, placeCount, 0);
        // One place is counted in a register: under skew, a counter in memory would make each row wait for the last.
        int hot = places[(from + to) >>> 1];
        int nextOfHot = 0;
        for (int i = from; i < to; i++) {
            if (places[i] == hot) {
                nextOfHot++;
            } else {
                next[places[i]]++;
            }
        }
        next[hot] = nextOfHot;
        Buckets.countsToStarts(next, placeCount, from);
        nextOfHot = next[hot];
        for (int i = from; i < to; i++) {
            moved[places[i] == hot ? nextOfHot++ : next[places[i]]++] = addresses[i];
        }
        next[hot] = nextOfHot;
        System.arraycopy(moved, from, addresses, from, to - from);
    }
}
