package dev.anabranch.join;

import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.Selector;

/** Rows of a join's right side, and which of them have matched. */
sealed interface RightRows permits StoredRows, BatchRows {
    /** Some columns of the first of these rows, at least one, either copied to the buffer or seen through the selector. */
    Batch read(int[] columns, int[] rows, int count, BatchBuffer buffer, Selector selector);

    /** One of the {@link Marks}. */
    byte markOf(int row);

    /** Records a match, or a possible one, and returns whether that is news. */
    boolean mark(int row, byte mark);
}
