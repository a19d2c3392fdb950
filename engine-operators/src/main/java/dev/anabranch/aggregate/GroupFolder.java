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
    private static final long RANK_OF_EMPTY = Ordering.rank(new byte[0], 0, 0);

    private final GroupStates.Folding folding;
    private final GroupUpdate update;
    private final Projection extremeValues;
    private final Projection functionValues;
    private long[] words = Scratch.NO_LONGS;
    private int[] contenders = Scratch.NO_INTS;
    private int[] positions = Scratch.NO_INTS;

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
            positions = value.positions(null, 0, rows, positions);
            return store.rowCount() == 1
                    ? listBestText(value, rows, sign)
                    : listTextContenders(value, rows, addresses, store, column, sign);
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

    /** Lists the one row that can win when all are in one group. */
    private int listBestText(Vector value, int rows, int sign) {
        byte[] bytes = value.bytes();
        int[] offsets = value.storage().offsets();
        boolean[] nulls = value.storage().nulls();
        long flip = sign >> 1;
        long bestRank = Long.MAX_VALUE;
        int best = -1;
        for (int row = 0; row < rows; row++) {
            int position = positions[row];
            if (nulls == null || !nulls[position]) {
                int start = offsets[position];
                int end = offsets[position + 1];
                long rank = Ordering.rank(bytes, start, end) ^ flip;
                if (rank <= bestRank
                        && (best < 0
                                || sign * Ordering.compare(bytes, start, end, bytes, offsets[best], offsets[best + 1])
                                        < 0)) {
                    bestRank = rank;
                    best = position;
                    contenders[0] = row;
                }
            }
        }
        return best < 0 ? 0 : 1;
    }

    /** The stored texts are ranked in a loop of their own, so that their cache misses overlap. */
    private int listTextContenders(Vector value, int rows, int[] addresses, RowStore store, int column, int sign) {
        words = Scratch.atLeast(words, rows);
        long[] bestRanks = words;
        store.readRanks(addresses, rows, column, bestRanks);
        byte[] bytes = value.bytes();
        int[] offsets = value.storage().offsets();
        long flip = sign >> 1;
        int count = 0;
        for (int row = 0; row < rows; row++) {
            long rank = Ordering.rank(bytes, offsets[positions[row]], offsets[positions[row] + 1]);
            contenders[count] = row;
            count += (rank ^ flip) <= (bestRanks[row] ^ flip) || bestRanks[row] == RANK_OF_EMPTY ? 1 : 0;
        }
        return count;
    }
}
