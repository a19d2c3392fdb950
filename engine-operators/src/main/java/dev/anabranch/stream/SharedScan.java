package dev.anabranch.stream;

import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.LaneHandle;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.operator.Step;
import dev.anabranch.operator.WaitReason;
import dev.anabranch.vector.BatchBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A scan of one split at which lanes take turns. Each copies the batch that it reads and passes it on as a split of its
 * own, so source order can still be restored. A turn lasts one step, so it is never part of a deadlock. Thread-safe.
 */
final class SharedScan implements OperatorFactory {
    private final OperatorContext context;
    private final OperatorFactory plain;
    private final int usefulLanes;
    private final List<LaneHandle> lanes = new CopyOnWriteArrayList<>();

    /** Completes when the turn ends; null between turns. */
    private final AtomicReference<@Nullable CompletableFuture<Boolean>> turn = new AtomicReference<>();

    // Guarded by the turn.
    private @Nullable Operator scan;
    private long nextSplit;
    private boolean hasEnded;

    SharedScan(OperatorContext context, OperatorFactory plain, int usefulLanes) {
        this.context = context;
        this.plain = plain;
        this.usefulLanes = usefulLanes;
    }

    @Override
    public int usefulLanes() {
        return usefulLanes;
    }

    @Override
    public Operator open(LaneContext lane) {
        lanes.add(lane.handle());
        return lane.laneCount() == 1 ? plain.open(lane) : new Taker(lane);
    }

    @Override
    public void close() {
        try (plain) {
            if (scan != null) {
                scan.close();
            }
        }
    }

    private final class Taker implements Operator {
        private final LaneContext lane;
        private final BatchBuffer copy = new BatchBuffer(context.outputSchema());
        private final Queue<Step> pending = new ArrayDeque<>();

        Taker(LaneContext lane) {
            this.lane = lane;
        }

        @Override
        public Step step() {
            if (!pending.isEmpty()) {
                return pending.remove();
            }
            CompletableFuture<Boolean> mine = new CompletableFuture<>();
            CompletableFuture<Boolean> other = turn.compareAndExchange(null, mine);
            if (other != null) {
                return Step.await(other, WaitReason.SOURCE);
            }
            // If reading throws, the turn never ends: the source is not touched again, and the failure wakes all lanes.
            Step step = hasEnded ? Step.DONE : read();
            turn.set(null);
            mine.complete(true);
            return step;
        }

        private Step read() {
            if (scan == null) {
                scan = plain.open(lane);
            }
            Step step = scan.step();
            if (step instanceof Step.Emit emit) {
                copy.clear();
                copy.append(emit.batch(), null, 0, emit.batch().rowCount());
                pending.add(Step.emit(copy.batch()));
                pending.add(new Step.SplitBoundary(nextSplit, true));
                return new Step.SplitBoundary(nextSplit++, false);
            } else if (step instanceof Step.Await await) {
                await.until().begin(new AllLanes());
            }
            hasEnded = step == Step.Status.DONE;
            return step instanceof Step.SplitBoundary ? Step.YIELD : step;
        }
    }

    /** Any number of lanes may be parked on the source's one wait. */
    private final class AllLanes implements LaneHandle {
        @Override
        public void wake() {
            lanes.forEach(LaneHandle::wake);
        }

        @Override
        public void wakeIfWaitIsOver() {
            lanes.forEach(LaneHandle::wakeIfWaitIsOver);
        }

        @Override
        public void dismiss() {
            lanes.forEach(LaneHandle::dismiss);
        }
    }
}
