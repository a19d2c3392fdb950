package dev.anabranch.execution;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.operator.LaneHandle;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.Step;
import dev.anabranch.operator.Wait;
import dev.anabranch.operator.WaitReason;
import dev.anabranch.recording.NodeLaneRecorder;
import dev.anabranch.schedule.Sleeper;
import dev.anabranch.vector.Batch;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.agrona.LangUtil;
import org.jspecify.annotations.Nullable;

/**
 * The host's end of a query: the consumer of its last gather. Lanes stop when its channels are full, so a reader that
 * pauses holds no worker. One thread at a time reads; any thread may release it.
 */
public final class ResultReader implements LaneHandle {
    /** Over only when the query has ended, which every wait of the reader's looks for. */
    private static final Wait END = new Wait() {
        @Override
        public WaitReason reason() {
            return WaitReason.NO_PACKET;
        }

        @Override
        public boolean isOver() {
            return false;
        }
    };

    private final QueryRun query;
    private final NodeRun node;
    private final NodeLaneRecorder figures;
    private final Sleeper sleeper = new Sleeper();
    private final AtomicBoolean isWanted = new AtomicBoolean();
    private final BooleanSupplier mayStopWaiting = this::mayStopWaiting;
    private final Wait opening = new Wait() {
        @Override
        public WaitReason reason() {
            return WaitReason.NO_PACKET;
        }

        @Override
        public boolean isOver() {
            Wait rows = firstRows;
            return rows != null && rows.isOver();
        }
    };

    private final ReentrantLock lock = new ReentrantLock();

    private @Nullable Operator receiver;
    private volatile @Nullable Wait firstRows;
    private volatile @Nullable Wait awaited;
    private volatile Runnable onNews = sleeper::signal;
    private boolean drained;
    private boolean released;

    ResultReader(QueryRun query, NodeRun node) {
        this.query = query;
        this.node = node;
        figures = query.recorder.reader();
    }

    /** Takes the receiver when the last stage starts, before any of its lanes has run. */
    void open(Operator opened) {
        lock.lock();
        try {
            receiver = opened;
            firstRows = ((Step.Await) opened.step()).until();
        } finally {
            lock.unlock();
        }
    }

    /**
     * The next batch, valid until the next call, or null after the last. It blocks until there is one. If the query has
     * failed, it throws that failure once everything has been released.
     */
    public @Nullable Batch next() {
        if (query.resources.scheduler().isInsideLane()) {
            throw new IllegalStateException(
                    "a query cannot be read from inside a source or operator of the same engine, since that would block a worker");
        }
        Batch batch = poll();
        while (batch == null && !drained) {
            if (isWanted.getAndSet(false)) {
                setAwaited(null);
                return Batch.of(0);
            }
            query.await(mayStopWaiting, sleeper);
            batch = poll();
        }
        return batch;
    }

    /** The same without blocking: null also means not yet, and there will be {@linkplain #onNews news}. */
    @Nullable
    Batch poll() {
        while (!drained) {
            setAwaited(null);
            Step step = query.isStopping() ? Step.DONE : receive();
            if (step instanceof Step.Emit emit) {
                figures.addRows(emit.batch().rowCount());
                return emit.batch();
            } else if (step == Step.Status.DONE && query.hasEnded()) {
                finish();
            } else if (step instanceof Step.Await || step == Step.Status.DONE) {
                // Lanes that are still writing may deadlock, which is broken only for a reader that waits.
                setAwaited(step instanceof Step.Await await ? await.until() : END);
                if (!mayGoOn()) {
                    return null;
                }
            }
        }
        return null;
    }

    /** Has {@link #next} give an empty batch in place of its current or next wait. */
    public void endWait() {
        isWanted.set(true);
        sleeper.signal();
    }

    boolean isDrained() {
        return drained;
    }

    /** Has an action run, on any thread and perhaps under locks, whenever {@link #poll} may have more to give. */
    void onNews(Runnable action) {
        onNews = action;
    }

    private Step receive() {
        lock.lock();
        try {
            if (released && !query.isStopping()) {
                throw new QueryException(ErrorCategory.CANCELLED, "the query was closed before all its rows were read");
            }
            return released ? Step.DONE : receiver == null ? Step.await(opening) : receiver.step();
        } finally {
            lock.unlock();
        }
    }

    private void setAwaited(@Nullable Wait rows) {
        if (awaited != null || rows != null) {
            awaited = rows;
            query.lanes.readerWaitsFor(rows);
        }
    }

    private boolean mayStopWaiting() {
        return isWanted.get() || mayGoOn();
    }

    private boolean mayGoOn() {
        return query.hasEnded() || Objects.requireNonNull(awaited).isOver();
    }

    /** The rows are complete only if every lane has also closed without a failure. */
    private void finish() {
        release();
        Throwable failure = query.failure();
        if (failure != null) {
            // As itself, even a checked exception that a host's code got past the compiler.
            LangUtil.rethrowUnchecked(failure);
        }
        drained = true;
    }

    /** Releases the packets that are unread. The one on loan is not recycled, so its reader is safe. */
    void release() {
        lock.lock();
        try {
            if (!released) {
                released = true;
                receiver = null;
                firstRows = null;
                node.close();
                query.partReleased();
            }
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void wake() {
        onNews.run();
    }

    @Override
    public void wakeIfWaitIsOver() {
        if (awaited != null) {
            onNews.run();
        }
    }

    @Override
    public void dismiss() {
        throw new UnsupportedOperationException("the reader is no producer");
    }

    @Override
    public String toString() {
        return "the reader";
    }
}
