package dev.anabranch.aggregate;

import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Selector;
import dev.anabranch.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Parts a batch by whether its one key is NULL. Those rows need no lookup, and without them the others are looked up as
 * quickly as any, and do not look skewed. The views are valid until the next batch. For one thread.
 */
final class NullKeys {
    private final int[] keyColumns;
    private final Selector nullSelector = new Selector();
    private final Selector keyedSelector = new Selector();
    private int[] positions = Scratch.NO_INTS;
    private int[] nullRows = Scratch.NO_INTS;
    private int[] keyedRows = Scratch.NO_INTS;

    record Parts(Batch nulls, Batch keyed) {}

    NullKeys(int[] keyColumns) {
        this.keyColumns = keyColumns;
    }

    /** Null if there is nothing to gain: the keys are several, have no NULL flags, or are found by their codes. */
    @Nullable
    Parts part(Batch batch) {
        Vector key = keyColumns.length == 1 ? batch.column(keyColumns[0]) : null;
        boolean[] flags = key == null ? null : key.storage().nulls();
        if (key == null || flags == null || key.dictionary() != null) {
            return null;
        }
        int count = batch.rowCount();
        positions = key.positions(null, 0, count, positions);
        nullRows = Scratch.atLeast(nullRows, count);
        keyedRows = Scratch.atLeast(keyedRows, count);
        int nullCount = list(flags, positions, count, nullRows, keyedRows);
        Vector[] columns = new Vector[batch.columnCount()];
        Arrays.setAll(columns, i -> i == keyColumns[0] ? key.withoutNulls() : batch.column(i));
        return new Parts(
                nullSelector.select(batch, nullRows, nullCount),
                keyedSelector.select(Batch.of(count, columns), keyedRows, count - nullCount));
    }

    private static int list(boolean[] flags, int[] positions, int count, int[] nullRows, int[] keyedRows) {
        int nullCount = 0;
        for (int row = 0; row < count; row++) {
            nullRows[nullCount] = row;
            keyedRows[row - nullCount] = row;
            nullCount += flags[positions[row]] ? 1 : 0;
        }
        return nullCount;
    }
}
