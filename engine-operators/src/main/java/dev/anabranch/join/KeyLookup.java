package dev.anabranch.join;

import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Selector;

/** Looks up the left rows that have no NULL key. For one thread. */
final class KeyLookup {
    private final JoinIndex.Finder finder;
    private final KeyedRows keyed;
    private final PlainKeys plain;
    private final Selector selector = new Selector();

    KeyLookup(JoinSpec spec, JoinIndex index) {
        finder = index.newFinder();
        keyed = new KeyedRows(spec);
        plain = new PlainKeys(spec);
    }

    /** Like {@link JoinIndex.Finder#find}, for keys that may be NULL. */
    int find(Batch keys, int[] rows, int[] heads) {
        int count = keyed.find(keys);
        int[] listed = count == keys.rowCount() ? null : keyed.rows();
        Batch present = listed == null ? keys : selector.select(keys, listed, count);
        int found = finder.find(plain.of(present), rows, heads);
        for (int i = 0; listed != null && i < found; i++) {
            rows[i] = listed[rows[i]];
        }
        return found;
    }
}
