package dev.anabranch.join;

import dev.anabranch.operator.Input;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.Step;
import dev.anabranch.store.RowStore;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Vector;

/** One lane of a hash join's build: it stores the rows whose keys are not NULL. */
final class HashBuild implements Operator {
    private final JoinTable table;
    private final Input input;
    private final int[] columns;
    private final RowStore store;
    private int[] rows = Scratch.NO_INTS;
    private long[] keys = Scratch.NO_LONGS;
    private long min = Long.MAX_VALUE;
    private long max = Long.MIN_VALUE;

    HashBuild(JoinTable table, Input input) {
        this.table = table;
        this.input = input;
        columns = table.storedColumns();
        store = table.newStore();
    }

    @Override
    public Step step() {
        Batch batch = input.poll();
        if (batch != null) {
            add(batch.project(columns));
        }
        return input.needOrDone();
    }

    private void add(Batch batch) {
        int count = batch.rowCount();
        int[] listed = null;
        for (int key = 0; key < table.keyCount(); key++) {
            if (batch.column(key).mayHaveNulls()) {
                rows = listed == null ? Scratch.allRows(rows, count) : rows;
                listed = rows;
                count = dropNulls(batch.column(key), rows, count);
            }
        }
        store.append(batch, listed, 0, count);
        if (table.hasIntegerKey()) {
            keys = Scratch.atLeast(keys, count);
            batch.column(0).readLongs(listed, 0, count, keys, 0);
            for (int i = 0; i < count; i++) {
                min = Math.min(min, keys[i]);
                max = Math.max(max, keys[i]);
            }
        }
    }

    /** Removes from a list the rows whose key is NULL, and returns how many are left. */
    static int dropNulls(Vector key, int[] rows, int count) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            rows[kept] = rows[i];
            kept += key.isNull(rows[i]) ? 0 : 1;
        }
        return kept;
    }

    @Override
    public void close() {
        table.add(store, min, max);
    }
}
