package dev.anabranch.join;

import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.operator.Input;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.Step;
import dev.anabranch.store.RowStore;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;

/** One lane's share of filling a {@link JoinTable}. */
final class TableBuild implements Operator {
    private final JoinTable table;
    private final Input input;
    private final KeyedRows keyed;
    private final RowStore store;
    private final RowStore unkeyed;
    private long[] keys = Scratch.NO_LONGS;
    private long min = Long.MAX_VALUE;
    private long max = Long.MIN_VALUE;

    TableBuild(JoinTable table, Input input, MemoryAccount memory) {
        this.table = table;
        this.input = input;
        keyed = new KeyedRows(table.spec);
        store = new RowStore(table.rows.store.layout(), memory);
        unkeyed = new RowStore(table.unkeyed.store.layout(), memory);
    }

    @Override
    public Step step() {
        Batch batch = input.poll();
        if (batch != null) {
            add(batch.project(table.storedColumns));
        }
        return input.needOrDone();
    }

    private void add(Batch batch) {
        int count = keyed.find(batch);
        int[] listed = count == batch.rowCount() ? null : keyed.rows();
        store.append(batch, listed, 0, count);
        if (table.hasIntegerKey) {
            keys = Scratch.atLeast(keys, count);
            batch.column(0).readLongs(listed, 0, count, keys, 0);
            for (int i = 0; i < count; i++) {
                min = Math.min(min, keys[i]);
                max = Math.max(max, keys[i]);
            }
        }
        if (listed != null && table.keepsUnkeyed) {
            int others = keyed.findOthers(batch);
            unkeyed.append(batch, keyed.rows(), 0, others);
        }
    }

    @Override
    public void close() {
        table.add(store, unkeyed, min, max);
    }
}
