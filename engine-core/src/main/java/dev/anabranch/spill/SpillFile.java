package dev.anabranch.spill;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One device, opened when first written, and the space in it. Thread-safe. */
final class SpillFile {
    private final SpillDevice.Factory devices;
    private final long quota;
    private final AtomicLong bytesOfAllFiles;
    private final Extents extents = new Extents();
    private @Nullable SpillDevice device;
    private boolean closed;

    /** The furthest that the device has been written, which is what it takes of the quota. */
    private long size;

    SpillFile(SpillDevice.Factory devices, long quota, AtomicLong bytesOfAllFiles) {
        this.devices = devices;
        this.quota = quota;
        this.bytesOfAllFiles = bytesOfAllFiles;
    }

    /** Writes a page, or returns null if the file would have to grow past the quota. */
    synchronized @Nullable SpilledPage write(byte[] bytes, int length, int checksum) throws IOException {
        requireOpen();
        SpilledPage page = new SpilledPage(this, extents.allocate(length), length, checksum);
        long growth = Math.max(0, extents.end() - size);
        if (bytesOfAllFiles.getAndUpdate(total -> total + growth > quota ? total : total + growth) + growth > quota) {
            free(page);
            return null;
        }
        size += growth;
        try {
            if (device == null) {
                device = devices.open();
            }
            device.write(page.position, bytes, length);
            return page;
        } catch (IOException | RuntimeException | Error e) {
            free(page);
            throw e;
        }
    }

    synchronized void read(SpilledPage page, byte[] bytes) throws IOException {
        requireOpen();
        Objects.requireNonNull(device).read(page.position, bytes, page.length);
    }

    private void requireOpen() {
        if (closed) {
            throw new QueryException(ErrorCategory.CANCELLED, "the engine was closed, and its spill files with it");
        }
    }

    synchronized void free(SpilledPage page) {
        extents.free(page.position, page.length);
    }

    /** Gives the file's space back to the system if no page is left in it. */
    synchronized void trim() {
        if (size > 0 && extents.end() == 0) {
            bytesOfAllFiles.addAndGet(-size);
            size = 0;
            try {
                if (device != null) {
                    device.clear();
                }
            } catch (IOException e) {
                LoggerFactory.getLogger(SpillFile.class).warn("Could not empty a spill file, so it is closed", e);
                dropDevice();
            }
        }
    }

    synchronized void close() {
        closed = true;
        dropDevice();
    }

    private void dropDevice() {
        CloseHelper.close(
                e -> LoggerFactory.getLogger(SpillFile.class).warn("Could not close a spill file", e), device);
        device = null;
    }
}
