package dev.anabranch.spill;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The pages that one plan node has on disk. Closing it frees those that are left. Thread-safe. */
public final class SpillAccount implements AutoCloseable {
    final SpillObserver observer;
    private final SpillSpace space;
    private final Set<SpilledPage> live = new HashSet<>();
    private boolean closed;
    private long pagesWritten;
    private long bytesWritten;

    SpillAccount(SpillSpace space, SpillObserver observer) {
        this.observer = observer;
        this.space = space;
    }

    /** A way to write and read pages, for one lane. */
    public Spiller newSpiller() {
        return new Spiller(this, space);
    }

    public synchronized long pagesWritten() {
        return pagesWritten;
    }

    public synchronized long bytesWritten() {
        return bytesWritten;
    }

    synchronized void add(SpilledPage page) {
        live.add(page);
        if (closed) {
            close();
            throw new QueryException(ErrorCategory.CANCELLED, "the query has ended, so nothing more can be spilled");
        }
        pagesWritten++;
        bytesWritten += page.length;
    }

    /** Frees a page without reading it. */
    public void discard(SpilledPage page) {
        boolean wasLive;
        synchronized (this) {
            wasLive = live.remove(page);
        }
        if (wasLive) {
            page.file.free(page);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        List.copyOf(live).forEach(this::discard);
        space.trim();
    }
}
