package dev.anabranch.calcite.hybrid;

import dev.anabranch.Query;
import dev.anabranch.calcite.translate.Codec;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Vector;
import java.util.Iterator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A position in the result of a query, which closes itself at its end or on failure. */
public final class RunningQuery implements AutoCloseable {
    private static final Batch NO_ROWS = Batch.of(0);

    private final Query query;
    private final Iterator<Batch> batches;
    private final Codec[] codecs;
    private final @Nullable ReaderThread reader;
    private final Consumer<RunningQuery> onClose;
    private Batch batch = NO_ROWS;
    private int row = -1;
    private int rowCount;
    private boolean hasEnded;

    RunningQuery(Query query, Codec[] codecs, @Nullable ReaderThread reader, Consumer<RunningQuery> onClose) {
        this.query = query;
        this.codecs = codecs;
        this.reader = reader;
        this.onClose = onClose;
        batches = query.batches().iterator();
        if (reader != null) {
            reader.serve(query);
        }
    }

    public boolean next() {
        return ++row < rowCount || nextBatch();
    }

    private boolean nextBatch() {
        row = 0;
        rowCount = 0;
        boolean hasRows = false;
        try {
            while (!hasRows && !hasEnded) {
                if (reader != null) {
                    reader.work();
                }
                hasEnded = !batches.hasNext();
                batch = hasEnded ? NO_ROWS : batches.next();
                rowCount = batch.rowCount();
                hasRows = rowCount > 0;
            }
            return hasRows;
        } finally {
            if (!hasRows) {
                close();
            }
        }
    }

    public int columnCount() {
        return codecs.length;
    }

    public Codec codec(int column) {
        return codecs[column];
    }

    /** The vector in which the current row is {@link #row}. */
    public Vector vector(int column) {
        return batch.column(column);
    }

    public int row() {
        return row;
    }

    /** A value of the current row, as Calcite holds it. */
    public @Nullable Object get(int column) {
        return codecs[column].read(batch.column(column), row);
    }

    @Nullable
    Object[] toArray() {
        @Nullable Object[] values = new Object[codecs.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = get(i);
        }
        return values;
    }

    void cancel() {
        query.cancel();
    }

    @Override
    public void close() {
        try {
            query.close();
            if (reader != null) {
                reader.close();
            }
        } finally {
            onClose.accept(this);
        }
    }
}
