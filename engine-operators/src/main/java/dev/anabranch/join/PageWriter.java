package dev.anabranch.join;

import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.spill.RowGauge;
import dev.anabranch.spill.Spiller;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects rows into pages of about one size, and writes them. For one thread. */
final class PageWriter {
    private static final int MAX_ROWS = 4096;

    private final Schema schema;
    private final MemoryAccount memory;
    private final Spiller spiller;
    private final int pageBytes;
    private final int pageRows;
    private final RowGauge gauge = new RowGauge();
    private List<Page> pages = new ArrayList<>();
    private @Nullable BatchBuffer buffer;
    private long reservedBytes;

    PageWriter(Schema schema, MemoryAccount memory, Spiller spiller, int pageBytes) {
        this.schema = schema;
        this.memory = memory;
        this.spiller = spiller;
        this.pageBytes = pageBytes;
        pageRows = Math.clamp(pageBytes / Long.BYTES / Math.max(1, schema.size()), 1, MAX_ROWS);
    }

    void add(Batch batch) {
        add(batch, null, 0, batch.rowCount());
    }

    /** Copies the rows from {@code from} up to {@code to}, counted in {@code rows} or, without it, in the batch. */
    void add(Batch batch, int @Nullable [] rows, int from, int to) {
        for (int at = from; at < to; ) {
            BatchBuffer page = buffer == null ? new BatchBuffer(schema) : buffer;
            buffer = page;
            int count = Math.min(to - at, pageRows - page.rowCount());
            count = gauge.fit(batch, rows, at, count, 0, pageBytes - page.textBytes());
            page.append(batch, rows, at, count);
            at += count;
            if (page.retainedBytes() > reservedBytes) {
                memory.reserve(page.retainedBytes() - reservedBytes);
                reservedBytes = page.retainedBytes();
            }
            if (page.rowCount() == pageRows || page.textBytes() >= pageBytes) {
                flush();
            }
        }
    }

    private void flush() {
        if (buffer != null && buffer.rowCount() > 0) {
            pages.add(Page.write(buffer, spiller));
            buffer.clear();
        }
        // One long value must not leave the buffer large for good.
        if (reservedBytes > 4L * pageBytes) {
            close();
        }
    }

    /** The pages of all rows since the last call. */
    List<Page> finish() {
        flush();
        close();
        List<Page> written = pages;
        pages = new ArrayList<>();
        return written;
    }

    /** Gives back the buffer. */
    void close() {
        memory.release(reservedBytes);
        reservedBytes = 0;
        buffer = null;
    }
}
