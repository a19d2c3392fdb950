package dev.anabranch.spill;

import dev.anabranch.vector.BatchBuffer;
import java.nio.ByteBuffer;

/** Moves batches to disk and back. For one thread. */
public final class Spiller {
    private final SpillAccount account;
    private final RowCodec codec = new RowCodec();
    private int file = -1;

    Spiller(SpillAccount account) {
        this.account = account;
    }

    public SpilledPage write(BatchBuffer rows) {
        codec.pack(rows.batch(), null, 0, rows.rowCount(), Long.MAX_VALUE);
        if (file < 0) {
            file = account.nextFile();
        }
        return account.write(file, codec.packed(), codec.packedLength());
    }

    /** Replaces a buffer's contents with a page of the same columns, and frees the page. */
    public void read(SpilledPage spilled, BatchBuffer rows) {
        readKeeping(spilled, rows);
        account.discard(spilled);
    }

    /** Like {@link #read}, but leaves the page to be read again. */
    public void readKeeping(SpilledPage spilled, BatchBuffer rows) {
        ByteBuffer page = RowCodec.view(codec.fetch(spilled, account));
        rows.clear();
        codec.unpack(page, 0, rows);
    }
}
