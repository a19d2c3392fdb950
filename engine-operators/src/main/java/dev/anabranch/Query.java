package dev.anabranch;

import dev.anabranch.execution.QueryRun;
import dev.anabranch.planner.NumberedNode;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Row;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A running query and its results, which can be read once, by one thread at a time. The engine works only a few
 * packets ahead of the reader. Whatever failed in a lane is thrown by the read, as that same exception, after
 * everything has been released. Close a query when done with it; any thread may do so to cancel it.
 * Interrupting the reader cancels it too.
 */
public final class Query implements AutoCloseable {
    private final QueryRun run;
    private final NumberedNode plan;
    private final String label;
    private final AtomicBoolean isBeingRead = new AtomicBoolean();

    Query(QueryRun run, NumberedNode plan, String label) {
        this.run = run;
        this.plan = plan;
        this.label = label;
    }

    public Schema schema() {
        return plan.node().schema();
    }

    /** See {@link QueryOptions#withLabel}. */
    public String label() {
        return label;
    }

    /** The result by column, which is the fastest way. Each batch is valid until the iterator is next used. */
    public Iterable<Batch> batches() {
        return this::batchIterator;
    }

    /** The result row by row. Rows own their values and may be kept. */
    public Iterable<Row> rows() {
        return () -> new Iterator<>() {
            private final Iterator<Batch> batches = batchIterator();
            private Batch batch = Batch.of(0);
            private int next;

            @Override
            public boolean hasNext() {
                if (next == batch.rowCount()) {
                    // Asking for the next batch ends the loan of this one.
                    batch = Batch.of(0);
                    next = 0;
                    batch = batches.hasNext() ? batches.next() : batch;
                }
                return next < batch.rowCount();
            }

            @Override
            public Row next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                return new Row(schema(), batch, next++);
            }
        };
    }

    /** Reads all rows. */
    public List<Row> toList() {
        List<Row> rows = new ArrayList<>();
        rows().forEach(rows::add);
        return rows;
    }

    private Iterator<Batch> batchIterator() {
        if (isBeingRead.getAndSet(true)) {
            throw new IllegalStateException("a query's result can be read only once; start its plan again");
        }
        return new Iterator<>() {
            private @Nullable Batch fetched;

            @Override
            public boolean hasNext() {
                if (fetched == null) {
                    fetched = fetch();
                }
                return fetched != null;
            }

            @Override
            public Batch next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                Batch batch = Objects.requireNonNull(fetched);
                fetched = null;
                return batch;
            }
        };
    }

    private @Nullable Batch fetch() {
        // A reader that is slower than its query never waits, so no wait would notice the interrupt.
        if (Thread.currentThread().isInterrupted()) {
            run.cancel("the thread that read the query was interrupted");
        }
        return run.reader().next();
    }

    /** The same as {@link Plan#explain}. */
    public String explain() {
        return plan.explain();
    }

    /** Rows, time, memory and spill for each node so far. Any thread may ask at any time, also after closing. */
    public QueryProfile profile() {
        return run.profile();
    }

    /** For each lane that has not ended, a line that says what it waits for and from whom. */
    public List<String> describeWaits() {
        return run.describeWaits();
    }

    /** Cancels the query if it is still running, and returns once its sources are closed and its memory is free. */
    @Override
    public void close() {
        run.close("the query was closed");
    }
}
