package dev.anabranch.calcite.hybrid;

import dev.anabranch.Query;
import dev.anabranch.source.RowCursor;
import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.SplitReader;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.RowWriter;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * Reads cursors for a query's lanes on the thread that reads its result, while that thread would otherwise wait. Tables
 * and functions written for Calcite count on that thread, for its transaction or because they are not thread-safe.
 */
final class ReaderThread {
    /** Batches start small, so that a limit does not cost a slow table thousands of rows. */
    private static final int FIRST_BATCH_ROWS = 32;

    private static final int BATCH_TEXT_BYTES = 256 << 10;

    private final Queue<Runnable> chores = new ConcurrentLinkedQueue<>();
    private final Set<RowCursor> cursors = ConcurrentHashMap.newKeySet();
    private volatile @Nullable Query query;

    void serve(Query started) {
        query = started;
    }

    /** Does what the lanes have asked for so far. */
    synchronized void work() {
        for (int count = chores.size(); count > 0; count--) {
            chores.remove().run();
        }
    }

    /** Once the query has been closed. */
    synchronized void close() {
        chores.clear();
        CloseHelper.closeAll(cursors);
        cursors.clear();
    }

    private void ask(Runnable chore) {
        chores.add(chore);
        Query waiting = query;
        if (waiting != null) {
            waiting.wakeReader();
        }
    }

    SplitReader read(ScanRequest request, RowCursor cursor) {
        cursors.add(cursor);
        return new Feed(request, cursor);
    }

    /** Once batches are full, it fills one buffer while the lanes use the other. */
    private final class Feed implements SplitReader {
        private final ScanRequest request;
        private final RowCursor cursor;
        private final BatchBuffer[] buffers;
        private @Nullable CompletableFuture<Batch> coming;
        private int turn;
        private int batchRows;
        private boolean hasEnded;

        Feed(ScanRequest request, RowCursor cursor) {
            this.request = request;
            this.cursor = cursor;
            buffers = new BatchBuffer[] {new BatchBuffer(request.columns()), new BatchBuffer(request.columns())};
            batchRows = Math.min(FIRST_BATCH_ROWS, request.batchRows());
        }

        @Override
        public @Nullable CompletionStage<?> pending() {
            if (coming == null && !hasEnded) {
                coming = CompletableFuture.supplyAsync(this::fill, ReaderThread.this::ask);
            }
            return coming;
        }

        @Override
        public @Nullable Batch next() {
            if (coming == null) {
                return null;
            }
            Batch batch = coming.join();
            boolean readsAhead = !hasEnded && batchRows == request.batchRows();
            coming = readsAhead ? CompletableFuture.supplyAsync(this::fill, ReaderThread.this::ask) : null;
            return batch;
        }

        private Batch fill() {
            BatchBuffer buffer = buffers[turn];
            turn = 1 - turn;
            buffer.clear();
            RowWriter row = new RowWriter(request.table(), request.columns(), buffer);
            while (buffer.rowCount() < batchRows && buffer.textBytes() < BATCH_TEXT_BYTES) {
                if (!cursor.next(row)) {
                    hasEnded = true;
                    cursor.close();
                    break;
                }
                row.endRow();
            }
            batchRows = Math.min(request.batchRows(), batchRows * 4);
            return buffer.batch();
        }

        @Override
        public void close() {
            ask(cursor::close);
        }
    }
}
