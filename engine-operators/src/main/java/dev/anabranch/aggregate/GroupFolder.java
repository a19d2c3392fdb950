package dev.anabranch.aggregate;

import dev.anabranch.loop.GroupUpdate;
import dev.anabranch.loop.Projection;
import dev.anabranch.store.RowStore;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Vector;

/** Folds rows into the states of their groups, however those were found. For one thread. */
final class GroupFolder {
    private final GroupStates.Folding folding;
    private final GroupUpdate update;
    private final Projection extremeValues;
    private final Projection functionValues;

    GroupFolder(GroupStates.Folding folding, long fuseAfterRows) {
        this.folding = folding;
        update = new GroupUpdate(folding.accumulations(), fuseAfterRows);
        extremeValues = new Projection(
                folding.extremes().stream().map(GroupStates.Extreme::value).toList(), fuseAfterRows);
        functionValues = new Projection(
                folding.functions().stream().map(FunctionState::value).toList(), fuseAfterRows);
    }

    Batch keysOf(Batch batch) {
        return batch.project(folding.keyColumns());
    }

    void fold(Batch batch, int[] addresses, RowStore groups) {
        update.apply(batch, addresses, groups);
        if (!folding.extremes().isEmpty()) {
            foldExtremes(extremeValues.apply(batch), addresses, groups);
        }
        if (folding.merges()) {
            folding.functions().forEach(function -> function.merge(batch, addresses, groups));
        } else if (!folding.functions().isEmpty()) {
            Batch values = functionValues.apply(batch);
            for (int i = 0; i < values.columnCount(); i++) {
                folding.functions().get(i).add(values.column(i), batch.rowCount(), addresses, groups);
            }
        }
    }

    private void foldExtremes(Batch values, int[] addresses, RowStore store) {
        for (int i = 0; i < values.columnCount(); i++) {
            Vector value = values.column(i);
            int column = folding.extremes().get(i).column();
            int sign = folding.extremes().get(i).isMax() ? -1 : 1;
            for (int row = 0; row < values.rowCount(); row++) {
                int group = addresses[row];
                if (!value.isNull(row)
                        && (store.isNull(group, column) || sign * store.compare(group, column, value, row) > 0)) {
                    store.set(group, column, value, row);
                }
            }
        }
    }
}
