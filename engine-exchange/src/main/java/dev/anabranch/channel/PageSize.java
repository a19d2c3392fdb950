package dev.anabranch.channel;

import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Works out how many rows fit a packet. Immutable. */
final class PageSize {
    private final int pageBytes;
    private final int fixedRowBytes;
    private final int maxRows;
    private final int[] textColumns;

    PageSize(Schema schema, int pageBytes, int batchRows) {
        this.pageBytes = pageBytes;
        int bytes = 0;
        for (Column column : schema.columns()) {
            bytes += (column.type().isBytes() ? 4 : column.type().isWide() ? 16 : 8) + (column.isNullable() ? 1 : 0);
        }
        fixedRowBytes = bytes;
        maxRows = Math.max(1, Math.min(batchRows, pageBytes / Math.max(1, bytes)));
        textColumns = IntStream.range(0, schema.size())
                .filter(i -> schema.column(i).type().isBytes())
                .toArray();
    }

    int maxRows() {
        return maxRows;
    }

    long bytesOf(BatchBuffer packet) {
        return (textColumns.length == 0 ? 0 : packet.textBytes()) + (long) fixedRowBytes * packet.rowCount();
    }

    /** How near a packet is to the limit on its rows or to that on its bytes, from 0 to 1. */
    double fullness(int rows, long bytes) {
        return Math.min(1, Math.max((double) rows / maxRows, (double) bytes / pageBytes));
    }

    /** How many of {@code count} rows fit beside those in a packet. A row larger than a page travels alone. */
    int fitting(BatchBuffer packet, Batch batch, int @Nullable [] rows, int from, int count) {
        if (textColumns.length == 0) {
            return count;
        }
        long room = pageBytes - bytesOf(packet);
        for (int i = 0; i < count; i++) {
            int row = rows == null ? from + i : rows[from + i];
            room -= fixedRowBytes;
            for (int column : textColumns) {
                room -= batch.column(column).end(row) - batch.column(column).start(row);
            }
            if (room < 0) {
                return i == 0 && packet.rowCount() == 0 ? 1 : i;
            }
        }
        return count;
    }
}
