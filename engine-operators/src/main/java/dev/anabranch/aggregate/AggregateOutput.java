package dev.anabranch.aggregate;

import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.Step;
import dev.anabranch.spill.PageShelf;
import dev.anabranch.spill.RowCodec;
import dev.anabranch.store.RowReader;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One output lane of an aggregate. It claims bundles, merges each, and emits its results. If a bundle has more groups
 * than a table may, those in the table are finished and the others' rows are partitioned again. So each round finishes
 * some groups, whatever their hashes.
 */
final class AggregateOutput implements Operator {
    private final GroupStates states;
    private final Backlog backlog;
    private final Reducer reducer;
    private final RowReader reader;
    private final RowCodec codec = new RowCodec();
    private final Map<RowKind, BatchBuffer> buffers = new EnumMap<>(RowKind.class);
    private final GroupResults results;

    // The bundle being merged or emitted.
    private int level;
    private Deque<Partitions.Piece> pieces = new ArrayDeque<>(0);
    private @Nullable Partitions finer;
    private boolean isMerging;
    private boolean isFull;

    /** Whether some of the table's groups may have rows in the finer partitions too, so that it must follow them. */
    private boolean hasFlushed;

    private int emitPosition;

    // The rows being merged.
    private RowKind kind = RowKind.GROUPS;
    private Batch rows = Batch.of(0);
    private int nextRow;

    /** {@code whole} is the sink's own table, if that {@linkplain Reducer#isWhole has every group}. */
    AggregateOutput(
            OperatorContext context, int laneCount, GroupStates states, Backlog backlog, @Nullable Reducer whole) {
        this.states = states;
        this.backlog = backlog;
        reducer = whole != null ? whole : new Reducer(context, laneCount, states, this::finer);
        reader = new RowReader(states.layout(), context.batchRows());
        results = new GroupResults(states, context.fuseAfterRows());
    }

    /** Enough partitions for what is left of the bundle to fit tables, even if every row is a group. */
    private Partitions finer() {
        if (finer == null) {
            long bytes = pieces.stream()
                    .mapToLong(piece -> piece.page().plainBytes())
                    .sum();
            finer = backlog.newPartitions(level + 1, 8 * bytes / reducer.maxTableBytes());
        }
        return finer;
    }

    @Override
    public Step step() {
        if (isMerging) {
            merge();
            return Step.YIELD;
        }
        Batch groups = reader.readFrom(reducer.groups(), emitPosition);
        if (groups != null) {
            emitPosition = reader.positionAfter();
            return Step.emit(results.of(groups));
        }
        reducer.clearTable();
        Backlog.Bundle bundle = backlog.claim();
        if (bundle == null) {
            return Step.DONE;
        }
        level = bundle.level();
        pieces = bundle.pieces();
        reducer.setLevel(level);
        isMerging = true;
        isFull = false;
        hasFlushed = false;
        return Step.YIELD;
    }

    private void merge() {
        if (reducer.isFlushing() || reducer.isOversized()) {
            flush();
        } else if (nextRow < rows.rowCount() || readPieces()) {
            Batch some = rows.slice(nextRow, reducer.rowsAtOnce(rows, nextRow));
            nextRow += some.rowCount();
            if (isFull) {
                reducer.addKnown(kind, some, true);
            } else {
                reducer.add(kind, some);
                isFull = reducer.isFull(Long.MAX_VALUE);
            }
        } else if (hasFlushed && reducer.groups().rowCount() > 0) {
            flush();
        } else {
            reducer.drain();
            if (finer != null) {
                backlog.add(finer);
                finer = null;
            }
            isMerging = false;
            emitPosition = 0;
        }
    }

    /** Reads a page, or several small ones of one kind, and returns false if none is left. */
    private boolean readPieces() {
        if (pieces.isEmpty()) {
            return false;
        }
        kind = pieces.getFirst().kind();
        BatchBuffer buffer = buffers.computeIfAbsent(kind, _ -> new BatchBuffer(states.schemaOf(kind)));
        buffer.clear();
        long bytes = 0;
        while (bytes < MemoryAccount.PAGE_BYTES / 2
                && !pieces.isEmpty()
                && pieces.getFirst().kind() == kind) {
            PageShelf.Page page = pieces.removeFirst().page();
            page.read(codec, 0, buffer);
            bytes += page.plainBytes();
            page.free();
        }
        rows = buffer.batch();
        nextRow = 0;
        return true;
    }

    private void flush() {
        hasFlushed = true;
        isFull = false;
        reducer.flush();
    }

    /** A table within its bound is not spilled, since the lane could then never finish a group. */
    @Override
    public long spillableBytes() {
        return (reducer.isOversized() ? reducer.tableBytes() : 0) + reducer.stagingBytes();
    }

    @Override
    public void spill() {
        if (!reducer.isOversized()) {
            reducer.spillStaging();
            return;
        } else if (!isMerging) {
            isMerging = true;
            reducer.startFlushAt(emitPosition);
        }
        flush();
    }

    @Override
    public void close() {
        reducer.close();
        pieces.forEach(piece -> piece.page().free());
    }
}
