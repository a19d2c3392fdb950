package dev.anabranch;

import dev.anabranch.convert.RecordClass;
import dev.anabranch.convert.TableText;
import dev.anabranch.execution.QueryRun;
import dev.anabranch.execution.ResultSubscription;
import dev.anabranch.planner.NumberedNode;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.profile.QuerySummary;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Row;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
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
                while (next == batch.rowCount()) {
                    // Asking for the next batch ends the loan of this one.
                    batch = Batch.of(0);
                    next = 0;
                    if (!batches.hasNext()) {
                        return false;
                    }
                    batch = batches.next();
                }
                return true;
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

    /** The rows as a sequential stream. Closing it closes the query. */
    public Stream<Row> stream() {
        return StreamSupport.stream(
                        Spliterators.spliteratorUnknownSize(
                                rows().iterator(), Spliterator.ORDERED | Spliterator.NONNULL),
                        false)
                .onClose(this::close);
    }

    /**
     * The rows for one subscriber, as it requests them. It is signalled on the engine's pool for blocking work, never on
     * a worker. The query is closed after the last signal or a cancel.
     */
    public Flow.Publisher<Row> publisher() {
        return publisherOf(this::rowsOf, null);
    }

    /** The same, with signals on the host's executor. */
    public Flow.Publisher<Row> publisher(Executor executor) {
        return publisherOf(this::rowsOf, Objects.requireNonNull(executor));
    }

    /** The same by column. A batch is valid only until {@code onNext} returns. */
    public Flow.Publisher<Batch> batchPublisher(Executor executor) {
        return publisherOf(batch -> List.of(batch).iterator(), Objects.requireNonNull(executor));
    }

    private Iterator<Row> rowsOf(Batch batch) {
        Schema schema = schema();
        return IntStream.range(0, batch.rowCount())
                .mapToObj(row -> new Row(schema, batch, row))
                .iterator();
    }

    private <T> Flow.Publisher<T> publisherOf(Function<Batch, Iterator<T>> items, @Nullable Executor executor) {
        return subscriber -> {
            Objects.requireNonNull(subscriber);
            if (isBeingRead.getAndSet(true)) {
                ResultSubscription.refuse(subscriber, readTwice());
            } else {
                ResultSubscription.subscribe(run, items, executor, subscriber);
            }
        };
    }

    private static IllegalStateException readTwice() {
        return new IllegalStateException("a query's result can be read only once; start its plan again");
    }

    /**
     * Reads all rows into records. Each component takes the column of its name or, failing that, the one that differs
     * only in case and underscores. Other columns are ignored.
     */
    public <R extends Record> List<R> toList(Class<R> type) {
        Function<Row, R> reader = new RecordClass<>(type).readerOf(schema());
        List<R> records = new ArrayList<>();
        for (Row row : rows()) {
            records.add(reader.apply(row));
        }
        return records;
    }

    /** Reads all rows into a table of text, under the columns' names. */
    public String toText() {
        return TableText.of(schema(), rows());
    }

    private Iterator<Batch> batchIterator() {
        if (isBeingRead.getAndSet(true)) {
            throw readTwice();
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

    /**
     * From any thread, has {@link #batches} give a batch of no rows and no columns in place of its current or next wait.
     * The reading thread can then do what a source needs of it, such as calls that must stay on that thread.
     */
    public void wakeReader() {
        run.reader().endWait();
    }

    /** The same as {@link Plan#explain}. */
    public String explain() {
        return plan.explain();
    }

    /** Rows, time, memory and spill for each node so far. Any thread may ask at any time, also after closing. */
    public QueryProfile profile() {
        return run.profile();
    }

    /**
     * How far the query has come, from 0 to 1, as an estimate that only rises. It is empty while a source does not give
     * its {@code rowCount}. Any thread may ask.
     */
    public OptionalDouble progress() {
        return run.progress();
    }

    /** How often the query could have run, but other work had every worker. Any thread may ask at any time. */
    public long cpuWaits() {
        return run.cpuWaits();
    }

    /** How long those waits have taken so far. */
    public long cpuWaitNanos() {
        return run.cpuWaitNanos();
    }

    /** Stops the query if it is still running, and returns at once. Its reader gets a {@code CANCELLED} error. */
    public void cancel() {
        run.cancel("the query was cancelled");
    }

    /** The query's id and totals so far, which cost less than its profile. */
    public QuerySummary summary() {
        return run.summary();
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
