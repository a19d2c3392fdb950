package dev.anabranch.join;

import dev.anabranch.key.Sieve;
import dev.anabranch.operator.Input;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.Step;
import dev.anabranch.store.Address;
import dev.anabranch.store.KeyMatcher;
import dev.anabranch.store.RowStore;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;

/**
 * One lane of a hash join's probe. Looking up, following chains, comparing keys and copying columns are separate
 * passes over a batch, so that their cache misses overlap.
 */
final class HashProbe implements Operator {
    private final Input input;
    private final RowStore store;
    private final JoinIndex index;
    private final JoinIndex.Finder finder;
    private final int[] keyColumns;
    private final int[] leftColumns;
    private final int batchRows;
    private final Matches matches;
    private final KeyMatcher matcher = new KeyMatcher();
    private boolean isBuilt;
    private Batch batch = Batch.of(0);
    private Batch keys = batch;

    // The rows of the batch that have a chain, and how far along it each has got.
    private int[] rows = Scratch.NO_INTS;
    private int[] chains = Scratch.NO_INTS;
    private int nextChain;
    private int chainCount;

    HashProbe(OperatorContext context, JoinColumns join, JoinTable table, Input input) {
        this.input = input;
        Schema left = context.inputSchema(0);
        Schema right = join.right(context.inputSchema(1));
        store = table.rows();
        index = table.index();
        finder = index.newFinder();
        keyColumns = left.indexesOf(join.leftKeys());
        batchRows = context.batchRows();
        leftColumns = left.indexesOf(join.left(left).names());
        matches = new Matches(leftColumns, table.columnsOf(right), right);
    }

    @Override
    public Step step() {
        if (!isBuilt) {
            Step building = store.rowCount() == 0 ? Step.DONE : index.building().help();
            if (building != null) {
                return building;
            }
            isBuilt = true;
            index.newSieve().ifPresent(sieve -> input.offer(keyColumns[0], sieve));
        }
        if (!matches.hasMore()) {
            if (nextChain == chainCount) {
                Batch next = input.poll();
                if (next == null) {
                    return input.needOrDone();
                }
                lookUp(next);
            }
            followChains();
        }
        if (matches.count > 0) {
            return matches.emit(batch, store);
        }
        return nextChain == chainCount ? input.need() : Step.YIELD;
    }

    @Override
    public void onOffer(int column, Sieve sieve) {
        if (column < leftColumns.length) {
            input.offer(leftColumns[column], sieve);
        }
    }

    private void lookUp(Batch next) {
        batch = next;
        keys = next.project(keyColumns);
        matches.ensureCapacity(next.rowCount());
        if (index.isUnique()) {
            matches.count = finder.find(keys, matches.leftRows, matches.rightRows);
            return;
        }
        rows = Scratch.atLeast(rows, next.rowCount());
        chains = Scratch.atLeast(chains, next.rowCount());
        chainCount = finder.find(keys, rows, chains);
        nextChain = 0;
    }

    /** Lists up to a batch of pairs, in the order of the probing rows. */
    private void followChains() {
        if (nextChain == chainCount) {
            return;
        }
        int most = (int) Math.min(batchRows, (chainCount - nextChain) * store.rowCount());
        matches.ensureCapacity(most);
        int[] left = matches.leftRows;
        int[] right = matches.rightRows;
        int count = 0;
        int at = nextChain;
        while (count < most && at < chainCount) {
            left[count] = rows[at];
            right[count++] = chains[at];
            chains[at] = index.next(chains[at]);
            if (chains[at] == Address.NONE) {
                at++;
            }
        }
        nextChain = at;
        matches.count = index.isExact() ? count : keepEqualKeys(left, right, count);
    }

    private int keepEqualKeys(int[] left, int[] right, int count) {
        long[] differences = matcher.differences(keys, left, store, right, count);
        int kept = 0;
        for (int i = 0; i < count; i++) {
            left[kept] = left[i];
            right[kept] = right[i];
            kept += differences[i] == 0 ? 1 : 0;
        }
        return kept;
    }
}
