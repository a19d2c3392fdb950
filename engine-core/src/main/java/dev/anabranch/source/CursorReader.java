package dev.anabranch.source;

import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.RowWriter;
import org.jspecify.annotations.Nullable;

/** Builds batches from a row cursor. */
final class CursorReader implements SplitReader {
    private static final int BATCH_TEXT_BYTES = 256 << 10;

    private final RowCursor cursor;
    private final BatchBuffer buffer;
    private final RowWriter writer;
    private final int batchRows;
    private final boolean hasText;
    private boolean ended;

    CursorReader(ScanRequest request, RowCursor cursor) {
        this.cursor = cursor;
        buffer = new BatchBuffer(request.columns());
        writer = new RowWriter(request.table(), request.columns(), buffer);
        batchRows = request.batchRows();
        hasText = request.columns().types().stream().anyMatch(Type::isBytes);
    }

    @Override
    public @Nullable Batch next() {
        buffer.clear();
        while (!ended && buffer.rowCount() < batchRows && !(hasText && buffer.textBytes() >= BATCH_TEXT_BYTES)) {
            if (cursor.next(writer)) {
                writer.endRow();
            } else {
                writer.dropRow();
                ended = true;
            }
        }
        return buffer.rowCount() == 0 ? null : buffer.batch();
    }

    @Override
    public void close() {
        cursor.close();
    }
}
