package example.shop;

import dev.anabranch.type.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.h2.mvstore.MVStore;

/** Tables in an MVStore in memory. Any number of threads write at once, and a snapshot sees each write whole or not at all. */
final class Database implements AutoCloseable {
    private final MVStore store = MVStore.open(null);
    private final List<Table> tables = new ArrayList<>();

    /** Writers share it. A snapshot takes it alone, for just as long as it takes to note the root of each tree. */
    private final ReadWriteLock gate = new ReentrantReadWriteLock();

    /** A table whose key is its first column, with an index on each of some others. All of those are BIGINT NOT NULL. */
    synchronized Table create(String name, Schema schema, String... indexed) {
        Table table = new Table(store, name, schema, List.of(indexed));
        tables.add(table);
        return table;
    }

    /** Makes changes that belong together. */
    void write(Runnable changes) {
        gate.readLock().lock();
        try {
            changes.run();
        } finally {
            gate.readLock().unlock();
        }
    }

    synchronized Snapshot snapshot() {
        gate.writeLock().lock();
        try {
            return new Snapshot(tables);
        } finally {
            gate.writeLock().unlock();
        }
    }

    @Override
    public void close() {
        store.close();
    }
}
