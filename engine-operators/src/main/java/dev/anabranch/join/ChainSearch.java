package dev.anabranch.join;

import dev.anabranch.store.KeyMatcher;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;

/**
 * Finds the first row of each chain that has the wanted key. All chains advance together, a link per round, so that their
 * cache misses overlap. It suits short chains. For one thread.
 */
final class ChainSearch {
    private final JoinIndex index;
    private final KeyMatcher matcher = new KeyMatcher();

    // The chains whose current row has another key: their places in the list, their key rows and how far they have got.
    private int[] places = Scratch.NO_INTS;
    private int[] openRows = Scratch.NO_INTS;
    private int[] openChains = Scratch.NO_INTS;

    ChainSearch(JoinIndex index) {
        this.index = index;
    }

    /** Moves each chain on to its match, removes those that have none, and returns how many are left. */
    int keepMatches(Batch keys, int[] rows, int[] chains, int count) {
        places = Scratch.atLeast(places, count);
        openRows = Scratch.atLeast(openRows, count);
        openChains = Scratch.atLeast(openChains, count);
        int open = listDiffering(matcher.differences(keys, rows, index.store, chains, count), count);
        int lost = 0;
        while (open > 0) {
            int longer = advance(rows, chains, open);
            lost += open - longer;
            open = keepDiffering(matcher.differences(keys, openRows, index.store, openChains, longer), longer);
        }
        return lost == 0 ? count : dropEnded(rows, chains, count);
    }

    private static int oneIfNotZero(long word) {
        return (int) ((word | -word) >>> 63);
    }

    private int listDiffering(long[] differences, int count) {
        int[] listed = places;
        int open = 0;
        for (int i = 0; i < count; i++) {
            listed[open] = i;
            open += oneIfNotZero(differences[i]);
        }
        return open;
    }

    private int keepDiffering(long[] differences, int count) {
        int open = 0;
        for (int i = 0; i < count; i++) {
            places[open] = places[i];
            open += oneIfNotZero(differences[i]);
        }
        return open;
    }

    private int advance(int[] rows, int[] chains, int open) {
        int longer = 0;
        for (int i = 0; i < open; i++) {
            int place = places[i];
            int next = index.next(chains[place]);
            chains[place] = next;
            places[longer] = place;
            openRows[longer] = rows[place];
            openChains[longer] = next;
            longer += ~next >>> 31;
        }
        return longer;
    }

    private static int dropEnded(int[] rows, int[] chains, int count) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int chain = chains[i];
            rows[kept] = rows[i];
            chains[kept] = chain;
            kept += ~chain >>> 31;
        }
        return kept;
    }
}
