package dev.anabranch.source;

import dev.anabranch.vector.RowWriter;

/** Gives a split's rows one at a time. See {@link ScanRequest#readRows}. */
@FunctionalInterface
public interface RowCursor extends AutoCloseable {
    /** Sets the columns of the next row, numbered as in the table, or returns false at the end. */
    boolean next(RowWriter row);

    @Override
    default void close() {}
}
