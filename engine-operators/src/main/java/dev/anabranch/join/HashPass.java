package dev.anabranch.join;

import dev.anabranch.key.Sieve;
import dev.anabranch.operator.Input;
import dev.anabranch.operator.Step;
import dev.anabranch.store.Address;
import dev.anabranch.store.KeyMatcher;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds the stored rows that have the keys of left rows. Looking up, following chains and comparing keys are separate
 * loops over a batch, so that their cache misses overlap.
 */
final class HashPass implements Pass {
    private final JoinSpec spec;
    private final StoredRows right;
    private final JoinTable table;
    private final long spareBytes;
    private final int[] keyColumns;
    private final Pairs pairs;
    private final Marks marks;
    private final int batchRows;
    private final KeyedRows keyed;
    private final KeyMatcher matcher = new KeyMatcher();
    private final ChainStarts starts = new ChainStarts();

    private @Nullable JoinIndex index;
    private @Nullable KeyLookup lookup;

    /** What it has offered, for as long as it uses the table. */
    private @Nullable Sieve sieve;

    private Batch keys = Batch.of(0);
    private boolean isLookedUp = true;

    // The rows of the batch that have a chain, and how far along it each has got.
    private int[] rows = Scratch.NO_INTS;
    private int[] chains = Scratch.NO_INTS;
    private int nextChain;
    private int chainCount;
    private int stride;

    /** How many rows of the next chain have been listed. */
    private int depth;

    HashPass(JoinTable table, long spareBytes, Pairs pairs, Marks marks) {
        this.table = table;
        this.spareBytes = spareBytes;
        this.pairs = pairs;
        this.marks = marks;
        keyColumns = table.shape.leftKeys;
        batchRows = table.shape.context.batchRows();
        spec = table.shape.spec;
        right = table.rows;
        keyed = new KeyedRows(spec);
    }

    /** Helps to build the index, and then offers its sieve if left rows that fail it are of no use. */
    @Nullable
    Step prepare(Input left) {
        index = table.index(spareBytes);
        Step building = index.building().help();
        if (building != null) {
            return building;
        }
        lookup = new KeyLookup(spec, index);
        sieve = spec.kind().givesUnmatchedLeft() ? null : index.newSieve().orElse(null);
        if (sieve != null) {
            left.offer(keyColumns[0], (values, count, bits) -> {
                if (sieve != null) {
                    sieve.clearFailing(values, count, bits);
                }
            });
        }
        return null;
    }

    @Override
    public int cut() {
        if (nextChain == chainCount) {
            return 0;
        }
        chainCount = nextChain + 1;
        return keys.rowCount() - rows[nextChain] - 1;
    }

    void close() {
        sieve = null;
    }

    /** Removes from a list of all left rows, or of none, those in which no key is NULL, and returns how many are left. */
    int keepUnkeyed(Batch left, int[] listed, int count) {
        if (count == 0) {
            return 0;
        }
        Batch leftKeys = left.project(keyColumns);
        int unkeyed = keyed.findOthers(leftKeys);
        System.arraycopy(keyed.rows(), 0, listed, 0, unkeyed);
        return unkeyed;
    }

    @Override
    public void start(Batch left) {
        keys = left.project(keyColumns);
        isLookedUp = false;
    }

    @Override
    public boolean hasMore() {
        return !isLookedUp || nextChain < chainCount;
    }

    @Override
    public void list() {
        JoinIndex built = Objects.requireNonNull(index);

        if (!isLookedUp) {
            isLookedUp = true;
            if (built.isUnique() || (built.isExact() && spec.needsOnePair())) {
                pairs.begin(Pairs.Role.CANDIDATES, right, keys.rowCount());
                pairs.count = find(pairs.leftRows, pairs.rightRows);
                pairs.mayRepeatRows = false;
                return;
            }
            findChains(built);
        }
        if (nextChain == chainCount) {
            return;
        }
        int most = (int) Math.min(batchRows, (chainCount - nextChain) * right.store.rowCount());
        pairs.begin(Pairs.Role.CANDIDATES, right, most);
        int count = spec.stopsAtMark() ? followEachChainBriefly(built, most) : followChains(built, most);
        pairs.count = built.isExact() ? count : keepEqualKeys(pairs.leftRows, pairs.rightRows, count);
        // Runs are copies, on which a mark would be lost.
        if (!spec.stopsAtMark() && !spec.kind().tracksRight()) {
            table.runs.notePairs(count);
        }
    }

    private void findChains(JoinIndex index) {
        rows = Scratch.atLeast(rows, keys.rowCount());
        chains = Scratch.atLeast(chains, keys.rowCount());
        nextChain = 0;
        stride = 1;
        chainCount = find(rows, chains);
        depth = 0;
        starts.fetch(index, chains, chainCount, spec.stopsAtMark() ? 1 : ChainStarts.MOST_LINKS);
    }

    private int find(int[] found, int[] heads) {
        return Objects.requireNonNull(lookup).find(keys, found, heads);
    }

    /** Lists pairs in the order of the left rows. */
    private int followChains(JoinIndex index, int most) {
        int[] leftRows = pairs.leftRows;
        int[] rightRows = pairs.rightRows;
        int count = 0;
        int at = nextChain;
        int listed = depth;
        while (count < most && at < chainCount) {
            leftRows[count] = rows[at];
            rightRows[count++] = chains[at];
            chains[at] = listed < ChainStarts.MOST_LINKS ? starts.after(at, listed) : index.next(chains[at]);
            listed++;
            if (chains[at] == Address.NONE) {
                at++;
                listed = 0;
            }
        }
        nextChain = at;
        depth = listed;

        return count;
    }

    /** Takes each left row that is not marked a little further, twice as far each time, so that few pairs are wasted. */
    private int followEachChainBriefly(JoinIndex index, int most) {
        int links = Math.min(stride, most / chainCount);
        stride = 2 * links;
        int count = 0;
        int kept = 0;
        for (int at = 0; at < chainCount; at++) {
            int chain = marks.isMarked(rows[at]) ? Address.NONE : chains[at];
            for (int i = 0; i < links && chain != Address.NONE; i++) {
                pairs.leftRows[count] = rows[at];
                pairs.rightRows[count++] = chain;
                chain = index.next(chain);
            }
            rows[kept] = rows[at];
            chains[kept] = chain;
            kept += chain == Address.NONE ? 0 : 1;
        }
        chainCount = kept;
        return count;
    }

    private int keepEqualKeys(int[] leftRows, int[] rightRows, int count) {
        long[] differences = matcher.differences(keys, leftRows, right.store, rightRows, count);
        int kept = 0;
        for (int i = 0; i < count; i++) {
            leftRows[kept] = leftRows[i];
            rightRows[kept] = rightRows[i];
            kept += differences[i] == 0 ? 1 : 0;
        }
        return kept;
    }
}
