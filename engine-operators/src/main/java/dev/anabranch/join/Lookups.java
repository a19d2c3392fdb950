package dev.anabranch.join;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.Step;
import dev.anabranch.operator.WaitReason;
import dev.anabranch.source.Blocking;
import dev.anabranch.source.BlockingCalls;
import dev.anabranch.source.TableIndex;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.Row;
import dev.anabranch.vector.RowWriter;
import dev.anabranch.vector.Scratch;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.agrona.LangUtil;
import org.jspecify.annotations.Nullable;

/**
 * One lane's lookups into a host's index. The rows found are collected over several short steps or, if the index
 * blocks, by one call on another thread for each batch. The lane touches nothing that such a call uses until it returns.
 */
final class Lookups implements JoinMethod {
    private static final int SEEKS_PER_STEP = 16;
    private static final int BATCH_TEXT_BYTES = 256 << 10;

    private final TableIndex index;
    private final JoinSpec spec;
    private final Pairs pairs;
    private final Marks marks;
    private final int batchRows;
    private final int[] keyColumns;
    private final Schema keySchema;
    private final KeyedRows keyed;
    private final BatchBuffer found;
    private final RowWriter writer;
    private final BatchRows right = new BatchRows();
    private final @Nullable BlockingCalls calls;

    /** For calls that may outlive the lane, and so the batch that it has borrowed. */
    private final BatchBuffer copiedKeys;

    private @Nullable CompletableFuture<?> call;
    private volatile boolean isClosed;
    private TableIndex.@Nullable Cursor cursor;
    private Batch keys = Batch.of(0);
    private int row;
    private boolean isPositioned;
    private boolean isFoundLent;

    /** The left row of each row in {@link #found}. */
    private int[] leftRows = Scratch.NO_INTS;

    Lookups(
            OperatorContext context,
            LaneContext lane,
            LookupJoinDefinition join,
            Schema columns,
            Pairs pairs,
            Marks marks) {
        this.pairs = pairs;
        this.marks = marks;
        index = join.index();
        spec = join.spec();
        batchRows = context.batchRows();
        keyColumns = context.inputSchema(0).indexesOf(spec.keys(0));
        keySchema = Schema.of(spec.keys(1).stream().map(index.schema()::column).toList());
        keyed = new KeyedRows(spec);
        found = new BatchBuffer(columns);
        writer = new RowWriter(index.schema(), columns, found);
        copiedKeys = new BatchBuffer(keySchema);
        Blocking blocking = index.blocking();
        calls = blocking == Blocking.NEVER ? null : new BlockingCalls(lane.blockingExecutor(), blocking);
    }

    @Override
    public void start(Batch left) {
        keys = left.project(keyColumns);
        if (calls != null) {
            copiedKeys.clear();
            copiedKeys.append(keys, null, 0, keys.rowCount());
            keys = copiedKeys.batch();
        }
        row = 0;
    }

    @Override
    public boolean hasMore() {
        return call != null || row < keys.rowCount();
    }

    @Override
    public @Nullable Step list() {
        if (calls == null) {
            fetch(SEEKS_PER_STEP);
        } else {
            call = call == null ? calls.start(() -> fetch(Integer.MAX_VALUE)) : call;
            if (!call.isDone()) {
                return Step.await(call, WaitReason.SOURCE);
            }
            try {
                call.join();
            } catch (CompletionException e) {
                LangUtil.rethrowUnchecked(Objects.requireNonNullElse(e.getCause(), e));
            }
            call = null;
        }
        if (!hasMore() || isFull()) {
            int count = found.rowCount();
            right.reset(found.batch());
            pairs.begin(Pairs.Role.CANDIDATES, right, count);
            System.arraycopy(leftRows, 0, pairs.leftRows, 0, count);
            pairs.rightRows = Scratch.allRows(pairs.rightRows, count);
            pairs.count = count;
            isFoundLent = true;
        }
        return null;
    }

    private boolean isFull() {
        return found.rowCount() == batchRows || found.textBytes() >= BATCH_TEXT_BYTES;
    }

    private void fetch(int mostSeeks) {
        TableIndex.Cursor open = cursor == null ? index.open() : cursor;
        cursor = open;
        if (open == null) {
            throw new QueryException(ErrorCategory.BROKEN_CONTRACT, "the index " + index.name() + " gave no cursor");
        } else if (isFoundLent) {
            isFoundLent = false;
            found.clear();
        }
        int seeks = 0;
        while (row < keys.rowCount() && !isFull() && !isClosed && (isPositioned || seeks < mostSeeks)) {
            if (isPositioned) {
                isPositioned = !(spec.stopsAtMark() && marks.isMarked(row)) && fetchOne(open) && !spec.needsOnePair();
            } else if (!keyed.hasNull(keys, row)) {
                open.seek(new Row(keySchema, keys, row));
                isPositioned = true;
                seeks++;
            }
            row += isPositioned ? 0 : 1;
        }
    }

    private boolean fetchOne(TableIndex.Cursor open) {
        if (!open.next(writer)) {
            writer.dropRow();
            return false;
        }
        leftRows = Scratch.atLeast(leftRows, found.rowCount() + 1);
        leftRows[found.rowCount()] = row;
        writer.endRow();
        return true;
    }

    @Override
    public void close() {
        isClosed = true;
        if (calls == null) {
            closeCursor();
        } else {
            calls.abandonThen(this::closeCursor);
        }
    }

    private void closeCursor() {
        if (cursor != null) {
            cursor.close();
        }
    }
}
