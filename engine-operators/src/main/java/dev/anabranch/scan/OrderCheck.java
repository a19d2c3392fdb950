package dev.anabranch.scan;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.key.RowOrder;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.Scratch;
import java.util.List;
import java.util.Set;

/** Checks that a stream of batches has the order that its source declared. For one thread. */
public final class OrderCheck {
    private final String source;
    private final List<SortKey> keys;
    private final int[] columns;
    private final RowOrder order;
    private final BatchBuffer lastRow;
    private long[] prefixes = Scratch.NO_LONGS;

    public OrderCheck(String source, Schema schema, List<SortKey> keys) {
        this.source = source;
        this.keys = keys;
        Schema keySchema = schema.retain(Set.copyOf(SortKey.columnsOf(keys)));
        columns = schema.indexesOf(keySchema.names());
        order = new RowOrder(keySchema, keys);
        lastRow = new BatchBuffer(keySchema);
    }

    /** Checks a batch that is not empty. */
    public void check(Batch batch) {
        Batch rows = batch.project(columns);
        int count = rows.rowCount();
        prefixes = order.prefixes(rows, prefixes);
        boolean sorted = lastRow.rowCount() == 0 || order.compare(lastRow.batch(), 0, order, rows, 0) <= 0;
        for (int row = 1; row < count && sorted; row++) {
            sorted = order.compare(prefixes[row - 1], rows, row - 1, prefixes[row], rows, row) <= 0;
        }
        if (!sorted) {
            throw new QueryException(
                    ErrorCategory.BROKEN_CONTRACT,
                    "the source " + source + " declares the order " + SortKey.describe(keys)
                            + ", but its rows are not in it; sort them or drop the claim");
        }
        lastRow.clear();
        lastRow.append(rows, null, count - 1, 1);
    }
}
