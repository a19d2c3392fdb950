package dev.anabranch.join;

import dev.anabranch.error.Limits;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Runs} of a table, made once they are likely to pay. A chain costs a cache miss a row and a run one in all,
 * but copying the table costs about as much as following all its chains twice. So lanes start with chains, and once they
 * have done that much, add a little copying to each list of pairs. No lane waits for another. Thread-safe.
 */
final class LazyRuns {
    private static final int PAIRS_PER_ROW = 2;
    private static final int FEWEST_BATCHES = 16;
    private static final int STEPS_PER_LIST = 8;

    private final JoinTable table;
    private final AtomicLong pairCount = new AtomicLong();
    private final Lock lock = new ReentrantLock();
    private @Nullable RunBuilder builder;
    private volatile @Nullable Runs runs;

    LazyRuns(JoinTable table) {
        this.table = table;
    }

    /** Null until they are complete. */
    @Nullable
    Runs get() {
        return runs;
    }

    /** Counts pairs that were found by following whole chains. */
    void notePairs(int count) {
        long worthwhile =
                PAIRS_PER_ROW * table.rows.store.rowCount() + (long) FEWEST_BATCHES * table.shape.context.batchRows();
        if (pairCount.addAndGet(count) > worthwhile && lock.tryLock()) {
            try {
                if (builder == null && isAffordable()) {
                    builder = new RunBuilder(table);
                    table.shape.context.counter("tables regrouped by key").increment();
                }
                for (int i = 0; i < STEPS_PER_LIST && builder != null && runs == null; i++) {
                    runs = builder.step();
                }
            } finally {
                lock.unlock();
            }
        }
    }

    private boolean isAffordable() {
        return RunBuilder.bytesFor(table.rows.store)
                <= Math.min(table.shape.context.memory().available() / 4, Limits.VECTOR_BYTES.most());
    }

    /** Drops the runs, once no lane uses the table. */
    void clear() {
        if (builder != null) {
            builder.close();
        }
        builder = null;
        runs = null;
        pairCount.set(0);
    }
}
