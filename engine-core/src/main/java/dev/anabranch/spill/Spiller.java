package dev.anabranch.spill;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.Form;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.VectorBuffer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;

/**
 * Moves batches to disk and back, with a checksum. For one thread. A page holds the row count and then, for each
 * column, a flag byte, the NULL flags if any, and either offsets and bytes or packed words and perhaps high halves.
 */
public final class Spiller {
    private static final int HAS_NULLS = 1;
    private static final int HAS_HIGHS = 2;

    private final SpillAccount account;
    private final SpillSpace space;
    private final CRC32C crc = new CRC32C();
    private ByteBuffer page = ByteBuffer.allocate(0);
    private int file = -1;

    Spiller(SpillAccount account, SpillSpace space) {
        this.account = account;
        this.space = space;
    }

    public SpilledPage write(BatchBuffer rows) {
        int count = rows.rowCount();
        long mostPerColumn = 1 + count + 2 * (WordPacker.HEADER_BYTES + (long) Long.BYTES * count);
        begin(Math.toIntExact(Integer.BYTES + rows.textBytes() + rows.columnCount() * mostPerColumn))
                .putInt(count);
        for (int i = 0; i < rows.columnCount(); i++) {
            encode(rows.column(i), count);
        }
        if (file < 0) {
            file = space.nextFile();
        }
        try {
            int checksum = checksum(page.position());
            long began = account.observer.begin();
            SpilledPage written = space.write(file, page.array(), page.position(), checksum);
            account.add(written);
            account.observer.wrote(written.length, began);
            return written;
        } catch (IOException e) {
            throw failure("cannot write to a spill file; check the spill directory and its free space", e);
        }
    }

    /** Replaces a buffer's contents with a page of the same columns, and frees the page. */
    public void read(SpilledPage spilled, BatchBuffer rows) {
        readKeeping(spilled, rows);
        account.discard(spilled);
    }

    /** Like {@link #read}, but leaves the page to be read again. */
    public void readKeeping(SpilledPage spilled, BatchBuffer rows) {
        try {
            long began = account.observer.begin();
            spilled.file.read(spilled, begin(spilled.length).array());
            account.observer.read(began);
        } catch (IOException e) {
            throw failure("cannot read from a spill file", e);
        }
        if (checksum(spilled.length) != spilled.checksum) {
            throw new QueryException(ErrorCategory.SPILL_FAILED, "a spilled page came back corrupt; check the disk");
        }
        int count = page.getInt();
        rows.clear();
        for (int i = 0; i < rows.columnCount(); i++) {
            decode(rows.column(i), count);
        }
        rows.endRows(count);
    }

    private void encode(VectorBuffer column, int count) {
        Storage storage = column.vector().storage();
        boolean[] nulls = storage.nulls();
        boolean hasHighs = storage.form() == Form.INT128;
        page.put((byte) ((nulls == null ? 0 : HAS_NULLS) | (hasHighs ? HAS_HIGHS : 0)));
        for (int row = 0; nulls != null && row < count; row++) {
            page.put((byte) (nulls[row] ? 1 : 0));
        }
        if (column.type().isBytes()) {
            next(Integer.BYTES * count).asIntBuffer().put(column.offsets(), 1, count);
            page.put(column.bytes(0), 0, column.textBytes());
        } else {
            WordPacker.pack(column.words(), count, page);
        }
        if (hasHighs) {
            WordPacker.pack(column.highs(), count, page);
        }
    }

    private void decode(VectorBuffer column, int count) {
        int flags = page.get();
        column.extend(count);
        if ((flags & HAS_NULLS) != 0) {
            boolean[] nulls = column.nulls();
            for (int row = 0; row < count; row++) {
                nulls[row] = page.get() != 0;
            }
        }
        if (column.type().isBytes()) {
            next(Integer.BYTES * count).asIntBuffer().get(column.offsets(), 1, count);
            page.get(column.bytes(column.textBytes()), 0, column.textBytes());
        } else {
            WordPacker.unpack(page, column.words(), count);
        }
        if ((flags & HAS_HIGHS) != 0) {
            WordPacker.unpack(page, column.highs(), count);
        }
    }

    private ByteBuffer begin(int capacity) {
        if (page.capacity() < capacity) {
            page = ByteBuffer.allocate(capacity + capacity / 4).order(ByteOrder.nativeOrder());
        }
        return page.clear();
    }

    /** The next bytes of the page, which it then steps over. */
    private ByteBuffer next(int length) {
        ByteBuffer part = page.slice(page.position(), length).order(page.order());
        page.position(page.position() + length);
        return part;
    }

    private int checksum(int length) {
        crc.reset();
        crc.update(page.array(), 0, length);
        return (int) crc.getValue();
    }

    private static QueryException failure(String problem, IOException cause) {
        return new QueryException(ErrorCategory.SPILL_FAILED, problem + ": " + cause, cause);
    }
}
