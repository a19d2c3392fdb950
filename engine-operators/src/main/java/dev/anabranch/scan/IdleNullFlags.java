package dev.anabranch.scan;

import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Vector;
import java.util.Arrays;

/**
 * Takes the NULL flags off columns that have no NULL, which opens the quicker loops to them. A column that has shown a
 * NULL keeps its flags from then on, so that its form does not keep changing. For one lane.
 */
final class IdleNullFlags {
    private static final boolean[] ALL_FALSE = new boolean[4096];

    private final boolean[] hasShownNull;

    IdleNullFlags(int columnCount) {
        hasShownNull = new boolean[columnCount];
    }

    Batch dropFrom(Batch batch) {
        Vector[] columns = new Vector[hasShownNull.length];
        for (int i = 0; i < columns.length; i++) {
            Vector column = batch.column(i);
            boolean[] flags = column.storage().nulls();
            if (flags != null && column.isFlat() && !hasShownNull[i]) {
                hasShownNull[i] = isAnySet(flags, column.offset(), column.offset() + batch.rowCount());
                if (!hasShownNull[i]) {
                    column = column.withoutNulls();
                }
            }
            columns[i] = column;
        }
        return Batch.of(batch.rowCount(), columns);
    }

    private static boolean isAnySet(boolean[] flags, int start, int end) {
        for (int at = start; at < end; at += ALL_FALSE.length) {
            int count = Math.min(ALL_FALSE.length, end - at);
            if (!Arrays.equals(flags, at, at + count, ALL_FALSE, 0, count)) {
                return true;
            }
        }
        return false;
    }
}
