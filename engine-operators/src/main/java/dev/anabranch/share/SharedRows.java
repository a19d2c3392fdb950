package dev.anabranch.share;

import dev.anabranch.operator.OperatorContext;
import dev.anabranch.spill.SpilledPage;
import dev.anabranch.spill.Spiller;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a shared sub-plan, in pieces of about a batch that any lane may spill. They go with the accounts of the
 * first use. Thread-safe.
 */
final class SharedRows {
    /** Rows that no longer change. A reader that has them on loan keeps them alive even if they spill meanwhile. */
    private static final class Piece {
        final long split;
        volatile @Nullable Batch batch;
        volatile @Nullable SpilledPage page;

        Piece(long split, Batch batch) {
            this.split = split;
            this.batch = batch;
        }
    }

    private record Resident(Piece piece, BatchBuffer rows) {}

    final OperatorContext context;
    final boolean followsSplits;
    private final List<Piece> pieces = new ArrayList<>();
    private final Queue<Resident> inMemory = new ConcurrentLinkedQueue<>();
    private final Queue<Spiller> idleSpillers = new ConcurrentLinkedQueue<>();
    private final AtomicLong bytesInMemory = new AtomicLong();
    private long rowCount;
    private boolean isSorted;

    SharedRows(OperatorContext context, boolean followsSplits) {
        this.context = context;
        this.followsSplits = followsSplits;
    }

    Schema schema() {
        return context.inputSchema(0);
    }

    /** Takes over a buffer, whose memory has been reserved. */
    synchronized void add(long split, BatchBuffer rows) {
        Piece piece = new Piece(split, rows.batch());
        pieces.add(piece);
        rowCount += rows.rowCount();
        bytesInMemory.addAndGet(rows.retainedBytes());
        inMemory.add(new Resident(piece, rows));
    }

    synchronized long rowCount() {
        return rowCount;
    }

    /** Like {@link #read}, it may be asked only once all pieces have been added. */
    synchronized int pieceCount() {
        if (!isSorted) {
            pieces.sort(Comparator.comparingLong(piece -> piece.split));
            isSorted = true;
        }
        return pieces.size();
    }

    /** The rows of a piece, numbered by split and then in order of addition; in the buffer if they had spilled. */
    Batch read(int number, Spiller spiller, BatchBuffer buffer) {
        Piece piece = pieces.get(number);
        Batch resident = piece.batch;
        if (resident != null) {
            return resident;
        }
        spiller.readKeeping(Objects.requireNonNull(piece.page), buffer);
        return buffer.batch();
    }

    long spillableBytes() {
        return bytesInMemory.get();
    }

    void spill() {
        Resident resident = inMemory.poll();
        if (resident != null) {
            bytesInMemory.addAndGet(-resident.rows.retainedBytes());
            Spiller spiller = Objects.requireNonNullElseGet(idleSpillers.poll(), context.spill()::newSpiller);
            resident.piece.page = spiller.write(resident.rows);
            idleSpillers.add(spiller);
            resident.piece.batch = null;
            context.memory().release(resident.rows.retainedBytes());
        }
    }
}
