package dev.anabranch.calcite.hybrid;

import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.linq4j.Enumerator;
import org.jspecify.annotations.Nullable;

/** A query's rows as Calcite reads them. The query starts with the first row, and again after a reset. */
final class RowEnumerator<T> implements Enumerator<T> {
    private final Supplier<RunningQuery> starter;
    private final Function<RunningQuery, @Nullable T> rowOf;
    private @Nullable RunningQuery rows;
    private @Nullable T current;

    RowEnumerator(Supplier<RunningQuery> starter, Function<RunningQuery, @Nullable T> rowOf) {
        this.starter = starter;
        this.rowOf = rowOf;
    }

    @Override
    @SuppressWarnings("NullAway") // A row of one column is its value, which may be NULL.
    public T current() {
        return current;
    }

    @Override
    public boolean moveNext() {
        if (rows == null) {
            rows = starter.get();
        }
        boolean hasRow = rows.next();
        current = hasRow ? rowOf.apply(rows) : null;
        return hasRow;
    }

    @Override
    public void reset() {
        close();
        rows = null;
    }

    @Override
    public void close() {
        if (rows != null) {
            rows.close();
        }
    }
}
