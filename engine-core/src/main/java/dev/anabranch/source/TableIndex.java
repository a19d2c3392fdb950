package dev.anabranch.source;

import dev.anabranch.type.Schema;
import dev.anabranch.vector.Row;
import java.util.List;

/** A host's index, in which a join looks up the keys of its left rows. Many queries may use one at the same time. */
public interface TableIndex {
    /** The columns of the rows that it finds, keys included. */
    Schema schema();

    /** The columns that a lookup gives values for. */
    List<String> keys();

    /** Called at most once for each lane of a join. */
    Cursor open();

    /** Whether {@link #open} or a cursor's calls may block, as on a disk. They are then kept off the workers. */
    default Blocking blocking() {
        return Blocking.NEVER;
    }

    /** What {@code explain()} and errors call it. */
    default String name() {
        return getClass().getSimpleName();
    }

    /**
     * Gives the rows of one key after another. The engine calls it from one thread at a time, though not always the same
     * thread, and closes it however the query ends. Unless the index {@linkplain TableIndex#blocking blocks}, no
     * call should take more than a millisecond or so.
     */
    interface Cursor extends RowCursor {
        /**
         * Moves to before the rows that have this key, whether or not those of the last have all been read. The key has
         * the columns of {@link TableIndex#keys}, none of them NULL.
         */
        void seek(Row key);
    }
}
