package dev.anabranch.spill;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.memory.MemoryAccount;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32C;

/**
 * The pages that one plan node has on disk. Each also takes a little of the node's memory. Closing it frees those that
 * are left. Thread-safe.
 */
public final class SpillAccount implements AutoCloseable {
    /** The heap that keeps track of a page, here and with its holder. */
    static final int RECEIPT_BYTES = 136;

    private final MemoryAccount memory;
    private final SpillObserver observer;
    private final SpillSpace space;
    private final Set<SpilledPage> live = new HashSet<>();
    private boolean closed;
    private long pagesWritten;
    private long bytesWritten;

    SpillAccount(SpillSpace space, MemoryAccount memory, SpillObserver observer) {
        this.memory = memory;
        this.observer = observer;
        this.space = space;
    }

    /** A way to write and read pages, for one lane. */
    public Spiller newSpiller() {
        return new Spiller(this);
    }

    public synchronized long pagesWritten() {
        return pagesWritten;
    }

    public synchronized long bytesWritten() {
        return bytesWritten;
    }

    int nextFile() {
        return space.nextFile();
    }

    /** Writes a page with a checksum, to the file of this number if that has room. */
    SpilledPage write(int preferredFile, byte[] bytes, int length) {
        int checksum = checksum(bytes, length);
        try {
            observer.begin();
            SpilledPage written = space.write(preferredFile, bytes, length, checksum);
            add(written);
            observer.wrote(length);
            return written;
        } catch (IOException e) {
            throw failure("cannot write to a spill file; check the spill directory and its free space", e);
        }
    }

    void read(SpilledPage page, byte[] bytes) {
        try {
            observer.begin();
            page.file.read(page, bytes);
            observer.read();
        } catch (IOException e) {
            throw failure("cannot read from a spill file", e);
        }
        if (checksum(bytes, page.length) != page.checksum) {
            throw new QueryException(ErrorCategory.SPILL_FAILED, "a spilled page came back corrupt; check the disk");
        }
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }

    private static QueryException failure(String problem, IOException cause) {
        return new QueryException(ErrorCategory.SPILL_FAILED, problem + ": " + cause, cause);
    }

    private synchronized void add(SpilledPage page) {
        try {
            if (closed) {
                throw new QueryException(
                        ErrorCategory.CANCELLED, "the query has ended, so nothing more can be spilled");
            }
            memory.reserve(RECEIPT_BYTES);
        } catch (QueryException e) {
            page.file.free(page);
            space.trim();
            throw e;
        }
        live.add(page);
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
            memory.release(RECEIPT_BYTES);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        List.copyOf(live).forEach(this::discard);
        space.trim();
    }
}
