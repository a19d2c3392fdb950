package dev.anabranch.spill;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.memory.MemoryAccount;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** An engine's spill files and their quota. Thread-safe. */
public final class SpillSpace implements AutoCloseable {
    private final List<SpillFile> files = new ArrayList<>();
    private final long quota;
    private final AtomicLong bytes = new AtomicLong();
    private final AtomicInteger writers = new AtomicInteger();

    /** More files let more workers read and write at once. */
    public SpillSpace(SpillDevice.Factory devices, int fileCount, long quota) {
        this.quota = quota;
        for (int i = 0; i < fileCount; i++) {
            files.add(new SpillFile(devices, quota, bytes));
        }
    }

    /** An account that reserves from {@code memory} what it takes to keep track of its pages. */
    public SpillAccount newAccount(MemoryAccount memory) {
        return newAccount(memory, SpillObserver.NONE);
    }

    public SpillAccount newAccount(MemoryAccount memory, SpillObserver observer) {
        return new SpillAccount(this, memory, observer);
    }

    /** The size of all files together. */
    public long usedBytes() {
        return bytes.get();
    }

    /** The file that a new writer should prefer. */
    int nextFile() {
        return Math.floorMod(writers.getAndIncrement(), files.size());
    }

    SpilledPage write(int preferredFile, byte[] page, int length, int checksum) throws IOException {
        for (int i = 0; i < 2 * files.size(); i++) {
            if (i == files.size()) {
                // Files that have emptied still hold their share of the quota.
                trim();
            }
            SpilledPage written = files.get((preferredFile + i) % files.size()).write(page, length, checksum);
            if (written != null) {
                return written;
            }
        }
        throw new QueryException(
                ErrorCategory.SPILL_FAILED, "spilling needs more than the disk quota of " + quota + " bytes; raise it");
    }

    void trim() {
        files.forEach(SpillFile::trim);
    }

    @Override
    public void close() {
        files.forEach(SpillFile::close);
    }
}
