package dev.anabranch.table;

import dev.anabranch.type.Type;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;
import java.util.List;
import java.util.LongSummaryStatistics;

/** Takes a column split by split, and in the end gives all splits one form, so that a scan needs only one loop. */
sealed interface ColumnEncoder permits NumberEncoder, TextEncoder {
    static ColumnEncoder of(Type type) {
        return type.isBytes() ? new TextEncoder(type) : new NumberEncoder(type);
    }

    /** Copies the values of the next split. */
    void add(VectorBuffer split);

    /** A vector for each split. */
    List<Vector> finish();

    /** The range of the first words that are not NULL. */
    static LongSummaryStatistics rangeOf(Vector values, int count) {
        LongSummaryStatistics range = new LongSummaryStatistics();
        for (int row = 0; row < count; row++) {
            if (!values.isNull(row)) {
                range.accept(values.getLong(row));
            }
        }
        return range;
    }
}
