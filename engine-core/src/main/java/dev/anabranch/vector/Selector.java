package dev.anabranch.vector;

import java.util.ArrayList;
import java.util.List;

/** Makes views of chosen rows without copying values. Each view is valid until the next call. For one thread. */
public final class Selector {
    // Columns that shared a selection go on sharing one, which is composed once.
    private final List<int[]> seen = new ArrayList<>();
    private final List<int[]> composed = new ArrayList<>();

    /** A view of {@code rows[0]} to {@code rows[count - 1]}, which may repeat. It goes on using {@code rows}. */
    public Batch select(Batch batch, int[] rows, int count) {
        seen.clear();
        Vector[] columns = new Vector[batch.columnCount()];
        for (int i = 0; i < columns.length; i++) {
            Vector column = batch.column(i);
            int[] earlier = column.selection();
            columns[i] = column.withSelection(earlier == null ? rows : compose(earlier, rows, count));
        }
        return Batch.of(count, columns);
    }

    private int[] compose(int[] earlier, int[] rows, int count) {
        int index = seen.indexOf(earlier);
        if (index >= 0) {
            return composed.get(index);
        }
        index = seen.size();
        seen.add(earlier);
        if (index == composed.size()) {
            composed.add(Scratch.NO_INTS);
        }
        int[] both = Scratch.atLeast(composed.get(index), count);
        composed.set(index, both);
        for (int i = 0; i < count; i++) {
            both[i] = earlier[rows[i]];
        }
        return both;
    }
}
