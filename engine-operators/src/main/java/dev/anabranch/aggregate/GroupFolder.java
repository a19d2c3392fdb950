package dev.anabranch.aggregate;

import dev.anabranch.loop.GroupUpdate;
import dev.anabranch.loop.Projection;
import dev.anabranch.store.Address;
import dev.anabranch.store.RowStore;
import dev.anabranch.type.Ordering;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Form;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Vector;

/** Folds rows into the states of their groups, however those were found. For one thread. */
final class GroupFolder {
    private final GroupStates.Folding folding;
    private final GroupUpdate update;
    private final Projection extremeValues;
    private final Projection functionValues;
    private long[] words = Scratch.NO_LONGS;
    private int[] contenders = Scratch.NO_INTS;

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
            int sign = folding.extremes().get(i).isMax() ? -1 : 1;
            int count = listContenders(value, values.rowCount(), addresses, store, column, sign);
            for (int at = 0; at < count; at++) {
                int row = contenders[at];
                int group = addresses[row];
                if (!value.isNull(row)
                        && (store.isNull(group, column) || sign * store.compare(group, column, value, row) > 0)) {
                    if (value.type().isBytes() && !store.isNull(group, column)) {
                        replacedBytes += value.end(row) - value.start(row);
                    }
                    store.set(group, column, value, row);
                }
            }
        }
        return replacedBytes;
    }

    /** Lists the rows that a quick look cannot show to lose. A state that is still NULL has words of zero. */
    private int listContenders(Vector value, int rows, int[] addresses, RowStore store, int column, int sign) {
        contenders = Scratch.atLeast(contenders, rows);
        int[] listed = contenders;
        int word = store.layout().word(column);
        int count = 0;
        if (value.type().isBytes()) {
            for (int row = 0; row < rows; row++) {
                long rank = Ordering.rank(value.bytes(), value.start(row), value.end(row));
                int group = addresses[row];
                long best = store.rankOfBytes(group, column);
                if ((sign > 0 ? rank <= best : rank >= best) || store.word(group, word) == 0) {
                    listed[count++] = row;
                }
            }
            return count;
        }
        words = Scratch.atLeast(words, rows);
        value.readLongs(rows, words);
        long[][] pages = store.pages();
        boolean hasHighs = value.storage().form() == Form.INT128;
        for (int row = 0; row < rows; row++) {
            long[] page = pages[Address.page(addresses[row])];
            int at = Address.word(addresses[row]) + word;
            long high = hasHighs ? value.getHigh(row) : words[row] >> 63;
            if (sign * Ordering.compare(page[at + 1], page[at], high, words[row]) > 0
                    || (page[at] | page[at + 1]) == 0) {
                listed[count++] = row;
            }
        }
        return count;
    }
}
