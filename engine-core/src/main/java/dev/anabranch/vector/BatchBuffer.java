package dev.anabranch.vector;

import dev.anabranch.type.Schema;
import org.jspecify.annotations.Nullable;

/** A growing batch that owns its arrays and reuses them after {@link #clear}. For one thread at a time. */
public final class BatchBuffer {
    private final VectorBuffer[] columns;
    private final Vector[] views;
    private final Batch batch;
    private int rowCount;

    public BatchBuffer(Schema schema) {
        columns = new VectorBuffer[schema.size()];
        for (int i = 0; i < columns.length; i++) {
            columns[i] = new VectorBuffer(schema.column(i).type());
        }
        views = new Vector[columns.length];
        batch = Batch.of(0, views);
    }

    public int rowCount() {
        return rowCount;
    }

    public int columnCount() {
        return columns.length;
    }

    /** One column, for appending to directly. Follow with {@link #endRows}. */
    public VectorBuffer column(int index) {
        return columns[index];
    }

    /** Counts rows that have been appended to every column. */
    public void endRows(int count) {
        rowCount += count;
    }

    /** Appends {@code count} rows, counted from {@code from} in {@code rows} or, without it, in the source. */
    public void append(Batch source, int @Nullable [] rows, int from, int count) {
        for (int i = 0; i < columns.length; i++) {
            columns[i].append(source.column(i), rows, from, count);
        }
        rowCount += count;
    }

    public void clear() {
        for (VectorBuffer column : columns) {
            column.clear();
        }
        rowCount = 0;
    }

    /** A view of the rows, valid until the buffer next changes. It is always the same object. */
    public Batch batch() {
        for (int i = 0; i < columns.length; i++) {
            if (columns[i].size() != rowCount) {
                throw new IllegalStateException(
                        "column " + i + " has " + columns[i].size() + " values for " + rowCount + " rows");
            }
            views[i] = columns[i].vector();
        }
        batch.setRowCount(rowCount);
        return batch;
    }

    /** The bytes of all byte strings so far. */
    public long textBytes() {
        long bytes = 0;
        for (VectorBuffer column : columns) {
            bytes += column.textBytes();
        }
        return bytes;
    }

    /** The heap that the arrays take. */
    public long retainedBytes() {
        long bytes = 0;
        for (VectorBuffer column : columns) {
            bytes += column.retainedBytes();
        }
        return bytes;
    }
}
