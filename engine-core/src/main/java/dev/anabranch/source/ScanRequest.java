package dev.anabranch.source;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.expression.Expression;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.RowWriter;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * What one scan wants from a table.
 *
 * @param table all the table's columns
 * @param columns the columns that batches must have, in the table's order; none if only rows are counted
 * @param filters the conditions that the source said it supports, which may use columns that are not wanted
 * @param batchRows a good number of rows for a batch; the engine cuts larger ones
 */
public record ScanRequest(Schema table, Schema columns, List<Expression> filters, int batchRows) {
    /** The position in the table of each wanted column. */
    public int[] columnIndexes() {
        return table.indexesOf(columns.names());
    }

    /** A reader of a split that is one batch with all the table's columns, such as views of a host's arrays. */
    public SplitReader readBatch(Batch whole) {
        if (whole.columnCount() != table.size()) {
            throw new QueryException(
                    ErrorCategory.BROKEN_CONTRACT,
                    "a batch has " + whole.columnCount() + " columns for a table with " + table.names());
        }
        Iterator<Batch> once = List.of(whole.project(columnIndexes())).iterator();
        return () -> once.hasNext() ? once.next() : null;
    }

    /** A reader that builds batches from a cursor's rows, and closes it in the end. */
    public SplitReader readRows(RowCursor cursor) {
        return new CursorReader(this, cursor);
    }

    /** A reader that builds batches from an iterator, with a function that sets the columns of each element's row. */
    public <T> SplitReader readRows(Iterator<? extends T> elements, BiConsumer<T, RowWriter> setColumns) {
        return readRows(row -> {
            if (!elements.hasNext()) {
                return false;
            }
            setColumns.accept(elements.next(), row);
            return true;
        });
    }
}
