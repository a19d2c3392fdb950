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
 * Checks that a stream of batches has the order that its source declared. For one thread. Neighbouring splits may go
 * to different lanes, so the checks of one scan share each split's first and last key and compare those too.
 */
public final class OrderCheck {
    private final String source;
    private final List<SortKey> keys;
    private final Schema keySchema;
    private final int[] columns;
    private final RowOrder order;
    /** The first key of split {@code s} at {@code 2s} and its last at {@code 2s + 1}. Guarded by itself. */
    private final NavigableMap<Long, Batch> splitEdges;
    /** Empty at the start of a split. */
    private final BatchBuffer lastRow;

    private long[] prefixes = Scratch.NO_LONGS;
    private int split;

    /** A check of all of a source's rows, as one stream. */
    public OrderCheck(String source, Schema schema, List<SortKey> keys) {
        this(source, schema, keys, new TreeMap<>());
    }

    OrderCheck(String source, Schema schema, List<SortKey> keys, NavigableMap<Long, Batch> splitEdges) {
        this.source = source;
        this.keys = keys;
        this.splitEdges = splitEdges;
        keySchema = schema.retain(Set.copyOf(SortKey.columnsOf(keys)));
        columns = schema.indexesOf(keySchema.names());
        order = new RowOrder(keySchema, keys);
        lastRow = new BatchBuffer(keySchema);
    }

    void startSplit(int number) {
        split = number;
    }

    /** Checks a batch that is not empty. */
    public void check(Batch batch) {
        Batch rows = batch.project(columns);
        int count = rows.rowCount();
        if (lastRow.rowCount() == 0) {
            addEdge(2L * split, rows);
        } else {
            require(startInOrder(lastRow.batch(), rows));
        }
        prefixes = order.prefixes(rows, prefixes);
        for (int row = 1; row < count; row++) {
            require(order.compare(prefixes[row - 1], rows, row - 1, prefixes[row], rows, row) <= 0);
        }
        lastRow.clear();
        lastRow.append(rows, null, count - 1, 1);
    }

    void endSplit() {
        if (lastRow.rowCount() > 0) {
            addEdge(2L * split + 1, lastRow.batch());
            lastRow.clear();
        }
    }

    /** Puts the first of these rows among the edges. */
    private void addEdge(long place, Batch rows) {
        BatchBuffer copy = new BatchBuffer(keySchema);
        copy.append(rows, null, 0, 1);
        Batch edge = copy.batch();
        synchronized (splitEdges) {
            Map.Entry<Long, Batch> before = splitEdges.lowerEntry(place);
            Map.Entry<Long, Batch> after = splitEdges.higherEntry(place);
            require(before == null || startInOrder(before.getValue(), edge));
            require(after == null || startInOrder(edge, after.getValue()));
            splitEdges.put(place, edge);
        }
    }

    private boolean startInOrder(Batch first, Batch second) {
        return order.compare(first, 0, order, second, 0) <= 0;
    }

    private void require(boolean isSorted) {
        if (!isSorted) {
            throw new QueryException(
                    ErrorCategory.BROKEN_CONTRACT,
                    "the source " + source + " declares the order " + SortKey.describe(keys)
                            + ", but its rows are not in it; sort them or drop the claim");
        }
    }
}
