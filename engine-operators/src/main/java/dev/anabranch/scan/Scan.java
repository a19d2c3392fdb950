package dev.anabranch.scan;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.memory.WorkingMemory;
import dev.anabranch.operator.BatchCheck;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.Step;
import dev.anabranch.operator.WaitReason;
import dev.anabranch.source.Split;
import dev.anabranch.source.SplitReader;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.agrona.LangUtil;
import org.jspecify.annotations.Nullable;

/** One lane of a scan. It passes on the source's own arrays, cut into batches. */
final class Scan implements Operator {
    /** So that the buffers into which operators copy or compute a batch's text stay small. */
    private static final int BATCH_TEXT_BYTES = WorkingMemory.FREE_BYTES / 2;

    private final String producer;
    private final Schema columns;
    private final List<Split> splits;
    private final Function<Split, SplitReader> opener;
    private final AtomicInteger claimed;
    private final @Nullable OrderCheck orderCheck;
    private final int batchRows;
    private final IdleNullFlags idleFlags;
    private int split;
    private @Nullable SplitReader reader;
    private Step.@Nullable Await wait;
    private volatile @Nullable Throwable failure;
    private Batch read = Batch.of(0);
    private int nextRow;
    private int endRow;

    Scan(
            String source,
            Schema columns,
            List<Split> splits,
            Function<Split, SplitReader> opener,
            AtomicInteger claimed,
            @Nullable OrderCheck orderCheck,
            int batchRows) {
        this.producer = "the source " + source;
        this.columns = columns;
        this.splits = splits;
        this.opener = opener;
        this.claimed = claimed;
        this.orderCheck = orderCheck;
        this.batchRows = batchRows;
        idleFlags = new IdleNullFlags(columns.size());
    }

    @Override
    public Step step() {
        if (nextRow < endRow) {
            return emitNext();
        } else if (reader == null) {
            return claimSplit();
        }
        Step waiting = waitFor(reader);
        if (waiting != null) {
            return waiting;
        }
        Batch batch = reader.next();
        if (batch == null) {
            close();
            if (orderCheck != null) {
                orderCheck.endSplit();
            }
            return new Step.SplitBoundary(split, true);
        } else if (batch.rowCount() == 0) {
            return Step.YIELD;
        }
        BatchCheck.check(batch, columns, producer);
        read = batch;
        nextRow = 0;
        endRow = batch.rowCount();
        return emitNext();
    }

    /** Asks the reader once per batch whether it has to wait, and keeps to that wait until it is over. */
    private @Nullable Step waitFor(SplitReader open) {
        if (wait == null) {
            CompletionStage<?> pending = open.pending();
            wait = pending == null
                    ? null
                    : Step.await(pending.whenComplete((value, thrown) -> failure = thrown), WaitReason.SOURCE);
        } else if (wait.until().isOver()) {
            wait = null;
            throwFailure();
        }
        return wait;
    }

    /** A reader whose future has failed may well have no more rows, which must not pass for the end of its split. */
    private void throwFailure() {
        Throwable thrown = failure;
        if (thrown != null) {
            Throwable cause = thrown.getCause();
            LangUtil.rethrowUnchecked(thrown instanceof CompletionException && cause != null ? cause : thrown);
        }
    }

    private Step claimSplit() {
        split = claimed.getAndIncrement();
        if (split >= splits.size()) {
            return Step.DONE;
        }
        reader = opener.apply(splits.get(split));
        if (reader == null) {
            throw new QueryException(ErrorCategory.BROKEN_CONTRACT, producer + " gave no reader for split " + split);
        } else if (orderCheck != null) {
            orderCheck.startSplit(split);
        }
        return new Step.SplitBoundary(split, false);
    }

    private Step emitNext() {
        int count = read.rowsWithin(nextRow, Math.min(batchRows, endRow - nextRow), BATCH_TEXT_BYTES);
        Batch batch = read.slice(nextRow, count);
        BatchCheck.checkRows(batch, columns, producer);
        nextRow += batch.rowCount();
        if (orderCheck != null) {
            orderCheck.check(batch);
        }
        return Step.emit(idleFlags.dropFrom(batch));
    }

    @Override
    public void close() {
        SplitReader open = reader;
        reader = null;
        if (open != null) {
            open.close();
        }
    }
}
