package dev.anabranch.spill;

import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.vector.BatchBuffer;
import java.nio.ByteBuffer;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Pages of packed rows, which stay in memory until {@link #spill} moves the oldest to disk. They read the same in
 * either place and readers get copies, so any page can go at any time. Thread-safe.
 */
public final class PageShelf implements AutoCloseable {
    private final MemoryAccount memory;
    private final SpillAccount disk;
    private final Set<Page> inMemory = new LinkedHashSet<>();
    private volatile long spillableBytes;
    private volatile boolean hasSpilled;

    public PageShelf(MemoryAccount memory, SpillAccount disk) {
        this.memory = memory;
        this.disk = disk;
    }

    /** Starts a page with the rows that a codec last packed. It has room for them or for {@code capacity} bytes. */
    public Page add(RowCodec packed, int capacity) {
        memory.reserve(SpillAccount.RECEIPT_BYTES);
        Page page = new Page(memory.takeBytes(Math.max(capacity, packed.packedLength())));
        page.append(packed);
        synchronized (this) {
            inMemory.add(page);
            spillableBytes += page.capacity;
        }
        return page;
    }

    public long spillableBytes() {
        return spillableBytes;
    }

    public boolean hasSpilled() {
        return hasSpilled;
    }

    /** Moves one page to disk, and returns the bytes that it took in memory: 0 if all are there. */
    public long spill() {
        Page oldest = takeOldest();
        if (oldest != null) {
            hasSpilled = true;
            oldest.spill();
        }
        return oldest == null ? 0 : oldest.capacity;
    }

    private synchronized @Nullable Page takeOldest() {
        Page oldest = inMemory.isEmpty() ? null : inMemory.iterator().next();
        if (oldest != null) {
            remove(oldest);
        }
        return oldest;
    }

    private synchronized void remove(Page page) {
        if (inMemory.remove(page)) {
            spillableBytes -= page.capacity;
        }
    }

    /** Frees the pages in memory. Those on disk go with their {@link SpillAccount}. */
    @Override
    public void close() {
        for (Page page = takeOldest(); page != null; page = takeOldest()) {
            page.free();
        }
    }

    /** Some {@linkplain RowCodec fragments} of rows with the same columns. */
    public final class Page {
        private final int capacity;
        private byte @Nullable [] bytes;
        private int length;
        private int rowCount;
        private long plainBytes;
        private @Nullable SpilledPage spilled;

        private Page(byte[] bytes) {
            this.bytes = bytes;
            capacity = bytes.length;
        }

        /** Adds the rows that a codec last packed, unless they do not fit or the page has gone to disk. */
        public synchronized boolean append(RowCodec packed) {
            if (bytes == null || packed.packedLength() > capacity - length) {
                return false;
            }
            System.arraycopy(packed.packed(), 0, bytes, length, packed.packedLength());
            length += packed.packedLength();
            rowCount += packed.packedRows();
            plainBytes += packed.plainBytes();
            return true;
        }

        /** Exact for the thread that last appended, and for those that it has handed the page to. */
        public int rowCount() {
            return rowCount;
        }

        /** What its rows take unpacked, as exact as {@link #rowCount}. */
        public long plainBytes() {
            return plainBytes;
        }

        /** Appends its rows to a buffer: as many columns as that has, from {@code firstColumn} on. */
        public synchronized void read(RowCodec codec, int firstColumn, BatchBuffer out) {
            ByteBuffer page = contents(codec);
            while (page.position() < length) {
                codec.unpack(page, firstColumn, out);
            }
        }

        /** Appends the rows of one fragment, chosen at random by size. */
        public synchronized void readAny(RowCodec codec, SplittableRandom random, BatchBuffer out) {
            ByteBuffer page = contents(codec);
            RowCodec.skipTo(page, random.nextInt(length));
            codec.unpack(page, 0, out);
        }

        private ByteBuffer contents(RowCodec codec) {
            return RowCodec.view(bytes != null ? bytes : codec.fetch(Objects.requireNonNull(spilled), disk));
        }

        private synchronized void spill() {
            if (bytes != null) {
                spilled = disk.write(disk.nextFile(), bytes, length);
                leaveMemory(bytes);
            }
        }

        private void leaveMemory(byte[] contents) {
            memory.giveBack(contents);
            memory.release(SpillAccount.RECEIPT_BYTES);
            bytes = null;
        }

        /** Gives up its memory or its space on disk. */
        public synchronized void free() {
            if (bytes != null) {
                remove(this);
                leaveMemory(bytes);
            } else if (spilled != null) {
                disk.discard(spilled);
                spilled = null;
            }
        }
    }
}
