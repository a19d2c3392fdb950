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
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * Checks that a stream of batches has the order that its source declared. For one thread, except that the lanes of a
 * scan share one for {@link #checkSplit}.
 */
public final class OrderCheck {
    private final String source;
    private final Schema keySchema;
    private final List<SortKey> keys;
    private final int[] columns;
    private final RowOrder order;
    private final BatchBuffer lastRow;

    /** The keys of the first and the last row of each split that has been read. */
    private final NavigableMap<Integer, Batch> splitEnds = new TreeMap<>();

    private final BatchBuffer firstRow;
    private long[] prefixes = Scratch.NO_LONGS;

    public OrderCheck(String source, Schema schema, List<SortKey> keys) {
        this.source = source;
        this.keys = keys;
        keySchema = schema.retain(Set.copyOf(SortKey.columnsOf(keys)));
        columns = schema.indexesOf(keySchema.names());
        order = new RowOrder(keySchema, keys);
        lastRow = new BatchBuffer(keySchema);
        firstRow = new BatchBuffer(keySchema);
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
        require(sorted);
        if (firstRow.rowCount() == 0) {
            firstRow.append(rows, null, 0, 1);
        }
        lastRow.clear();
        lastRow.append(rows, null, count - 1, 1);
    }

    /** Checks the split that a lane has just read against its neighbours, which other lanes may have read. */
    synchronized void checkSplit(int split, OrderCheck ofLane) {
        if (ofLane.firstRow.rowCount() == 0) {
            return;
        }
        BatchBuffer buffer = new BatchBuffer(keySchema);
        buffer.append(ofLane.firstRow.batch(), null, 0, 1);
        buffer.append(ofLane.lastRow.batch(), null, 0, 1);
        ofLane.firstRow.clear();
        Batch ends = buffer.batch();
        Map.Entry<Integer, Batch> before = splitEnds.lowerEntry(split);
        Map.Entry<Integer, Batch> after = splitEnds.higherEntry(split);
        require(before == null || order.compare(before.getValue(), 1, order, ends, 0) <= 0);
        require(after == null || order.compare(ends, 1, order, after.getValue(), 0) <= 0);
        splitEnds.put(split, ends);
    }

    private void require(boolean sorted) {
        if (!sorted) {
            throw new QueryException(
                    ErrorCategory.BROKEN_CONTRACT,
                    "the source " + source + " declares the order " + SortKey.describe(keys)
                            + ", but its rows are not in it; sort them or drop the claim");
        }
    }
}
