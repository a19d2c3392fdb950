package dev.anabranch.join;

import dev.anabranch.operator.OperatorContext;
import dev.anabranch.spill.SpilledPage;
import dev.anabranch.spill.Spiller;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A copy of a merge join's right rows of one key, in pieces of about a batch, any of which may be on disk. Which rows
 * have matched stays in memory, at a bit each. For one thread.
 */
final class HeldRun {
    private static final int PIECE_ROWS = 4096;
    private static final int PIECE_TEXT_BYTES = 256 << 10;

    private static final class Piece {
        final BatchRows rows = new BatchRows();

        @Nullable
        BatchBuffer inMemory;

        @Nullable
        SpilledPage onDisk;

        int rowCount;
    }

    private final OperatorContext context;
    private final Schema schema;
    private final List<Piece> pieces = new ArrayList<>();

    /** The first piece's buffer, which serves run after run and is never spilled. */
    private final BatchBuffer first;

    private final BatchBuffer readBack;
    private @Nullable Spiller spiller;
    private int pieceReadBack = -1;
    private int spilledPieces;
    private long spillableBytes;
    private long reservedBytes;

    HeldRun(OperatorContext context) {
        this.context = context;
        schema = context.inputSchema(1);
        first = new BatchBuffer(schema);
        readBack = new BatchBuffer(schema);
    }

    int pieceCount() {
        return pieces.size();
    }

    int rowCount(int piece) {
        return pieces.get(piece).rowCount;
    }

    void add(Batch batch, int from, int count) {
        if (count == 0) {
            return;
        }
        BatchBuffer last = pieces.isEmpty() ? null : pieces.getLast().inMemory;
        if (last == null || last.rowCount() >= PIECE_ROWS || last.textBytes() >= PIECE_TEXT_BYTES) {
            last = pieces.isEmpty() ? first : new BatchBuffer(schema);
            pieces.add(new Piece());
        }
        Piece piece = pieces.getLast();
        long before = piece.inMemory == null ? 0 : last.retainedBytes();
        last.append(batch, null, from, count);
        piece.inMemory = last;
        piece.rowCount = last.rowCount();
        if (pieces.size() > 1) {
            long grown = last.retainedBytes() - before;
            spillableBytes += grown;
            reserve(grown + count / Byte.SIZE);
        }
    }

    private void reserve(long bytes) {
        context.memory().reserve(bytes);
        reservedBytes += bytes;
    }

    /** The rows of a piece, which are valid until another piece is asked for. */
    BatchRows rows(int index) {
        Piece piece = pieces.get(index);
        if (piece.onDisk != null && pieceReadBack != index) {
            Objects.requireNonNull(spiller).readKeeping(piece.onDisk, readBack);
            pieceReadBack = index;
        }
        piece.rows.view(piece.inMemory != null ? piece.inMemory.batch() : readBack.batch());
        return piece.rows;
    }

    long spillableBytes() {
        return spillableBytes;
    }

    /** Writes a piece to disk. A batch on loan may go on viewing its arrays, which are never reused. */
    void spill() {
        if (spillableBytes == 0) {
            return;
        }
        Piece piece = pieces.get(++spilledPieces);
        BatchBuffer rows = Objects.requireNonNull(piece.inMemory);
        spiller = spiller == null ? context.spill().newSpiller() : spiller;
        piece.onDisk = spiller.write(rows);
        piece.inMemory = null;
        piece.rows.view(Batch.of(0));
        spillableBytes -= rows.retainedBytes();
        reservedBytes -= rows.retainedBytes();
        context.memory().release(rows.retainedBytes());
    }

    void clear() {
        for (Piece piece : pieces) {
            if (piece.onDisk != null) {
                context.spill().discard(piece.onDisk);
            }
        }
        pieces.clear();
        first.clear();
        context.memory().release(reservedBytes);
        reservedBytes = 0;
        spillableBytes = 0;
        spilledPieces = 0;
        pieceReadBack = -1;
    }
}
