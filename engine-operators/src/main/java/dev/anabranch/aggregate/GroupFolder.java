package dev.anabranch.aggregate;

import dev.anabranch.loop.GroupUpdate;
import dev.anabranch.loop.Projection;
import dev.anabranch.store.RowStore;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Vector;
import java.util.List;

/** Folds rows into the states of their groups, however those were found. For one thread. */
final class GroupFolder {
    private final GroupStates.Folding folding;
    private final GroupUpdate update;
    private final Projection extremeValues;
    private final Projection functionValues;
    private final List<Contenders> contenders;

    GroupFolder(GroupStates.Folding folding, long fuseAfterRows) {
        this.folding = folding;
        update = new GroupUpdate(folding.accumulations(), fuseAfterRows);
        extremeValues = new Projection(
                folding.extremes().stream().map(GroupStates.Extreme::value).toList(), fuseAfterRows);
        contenders = folding.extremes().stream().map(Contenders::new).toList();
        functionValues = new Projection(
                folding.functions().stream().map(FunctionState::value).toList(), fuseAfterRows);
    }

    Batch keysOf(Batch batch) {
        return batch.project(folding.keyColumns());
    }

    /** Returns the bytes of text that took the place of other text, which stays in the store. */
    long fold(Batch batch, int[] addresses, RowStore groups) {
        update.apply(batch, addresses, groups);
        long replacedBytes =
                folding.extremes().isEmpty() ? 0 : foldExtremes(extremeValues.apply(batch), addresses, groups);
        if (folding.merges()) {
            folding.functions().forEach(function -> function.merge(batch, addresses, groups));
        } else if (!folding.functions().isEmpty()) {
            Batch values = functionValues.apply(batch);
            for (int i = 0; i < values.columnCount(); i++) {
                folding.functions().get(i).add(values.column(i), batch.rowCount(), addresses, groups);
            }
        }
        return replacedBytes;
    }

    private long foldExtremes(Batch values, int[] addresses, RowStore store) {
        long replacedBytes = 0;
        for (int i = 0; i < values.columnCount(); i++) {
            Vector value = values.column(i);
            int column = folding.extremes().get(i).column();
            Contenders these = contenders.get(i);
            int count = these.list(value, values.rowCount(), addresses, store);
            for (int at = 0; at < count; at++) {
                int row = these.rows()[at];
                int group = addresses[row];
                if (!value.isNull(row)
                        && (store.isNull(group, column) || these.wins(store.compare(group, column, value, row)))) {
                    if (value.type().isBytes() && !store.isNull(group, column)) {
                        replacedBytes += value.end(row) - value.start(row);
                    }
                    these.crown(value, row, store, group);
                }
            }
        }
        return replacedBytes;
    }
}
