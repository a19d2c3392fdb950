package dev.anabranch.join;

import dev.anabranch.store.Address;
import dev.anabranch.vector.Scratch;

/**
 * The first links of many chains. Following one chain takes its cache misses one by one, so these are fetched side by
 * side, a link of each per round. For one thread.
 */
final class ChainStarts {
    static final int MOST_LINKS = 8;

    private int[] links = Scratch.NO_INTS;
    private long[] fetched = Scratch.NO_LONGS;

    // The chains that go on: their places in the list, and how far they have got.
    private int[] places = Scratch.NO_INTS;
    private int[] reached = Scratch.NO_INTS;

    /** Fetches so many links of each chain, which also brings their rows into the cache. */
    void fetch(JoinIndex index, int[] heads, int count, int depth) {
        links = Scratch.atLeast(links, count * MOST_LINKS);
        fetched = Scratch.atLeast(fetched, count);
        places = Scratch.allRows(places, count);
        reached = Scratch.atLeast(reached, count);
        for (int round = 0, open = count; round < depth && open > 0; round++) {
            index.store.readWords(round == 0 ? heads : reached, 0, open, index.linkWord, fetched, 0);
            open = note(round, open);
        }
    }

    private int note(int round, int open) {
        int longer = 0;
        for (int i = 0; i < open; i++) {
            int next = (int) fetched[i];
            int place = places[i];
            links[place * MOST_LINKS + round] = next;
            places[longer] = place;
            reached[longer] = next;
            longer += ~next >>> 31;
        }
        return longer;
    }

    /** What follows the row at this depth of a chain, or {@link Address#NONE}. */
    int after(int chain, int depth) {
        return links[chain * MOST_LINKS + depth];
    }
}
