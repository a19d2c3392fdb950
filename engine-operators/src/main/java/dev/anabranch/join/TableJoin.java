package dev.anabranch.join;

import dev.anabranch.key.Sieve;
import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.Step;
import dev.anabranch.spill.Spiller;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * One lane of a hash or nested-loop join. It probes the table for as long as that stays in memory. If the table is
 * evicted, it finishes the left rows that it has begun and leaves the others to a {@link DeferredJoin}. When it has to
 * let go of the table while its output is not being read, what those rows give waits on disk.
 */
final class TableJoin implements Operator {
    private final BuildSide side;
    private final LaneContext lane;
    private final Queue<Page> drained = new ArrayDeque<>(0);
    private @Nullable Join join;
    private boolean isStopped;
    private @Nullable Batch unjoined;
    private @Nullable DeferredJoin deferred;
    private @Nullable Spiller spiller;
    private @Nullable BatchBuffer readBack;

    TableJoin(BuildSide side, LaneContext lane) {
        this.side = side;
        this.lane = lane;
        if (side.tryUse()) {
            long spareBytes = Math.max(0, side.shape.context.memory().available() / 4);
            join = TableProbe.newJoin(side.table, lane.input(0), side.barrier, lane.handle(), spareBytes);
        } else {
            deferIfEvicted();
        }
    }

    @Override
    public Step step() {
        if (!drained.isEmpty()) {
            readBack = readBack == null ? new BatchBuffer(side.shape.output) : readBack;
            Objects.requireNonNull(spiller).read(drained.remove().receipt(), readBack);
            return Step.emit(readBack.batch());
        } else if (join != null) {
            return probe(join);
        }
        return deferred == null ? Step.DONE : deferred.step();
    }

    private Step probe(Join probing) {
        if (!isStopped && side.eviction() != null) {
            isStopped = true;
            unjoined = probing.stop();
        }
        Step step = probing.step();
        if (step != Step.Status.DONE) {
            return step;
        }
        letGo();
        deferIfEvicted();
        return Step.YIELD;
    }

    private void letGo() {
        if (join != null) {
            join.close();
            join = null;
            side.endUse();
        }
    }

    private void deferIfEvicted() {
        Eviction eviction = side.eviction();
        if (eviction != null) {
            deferred = new DeferredJoin(side, eviction, lane, unjoined);
        }
    }

    @Override
    public long spillableBytes() {
        return join != null && join.canStopSoon() ? side.spillableBytesPerUser() : 0;
    }

    @Override
    public void spill() {
        if (join == null) {
            return;
        }
        side.evict();
        join.leaveLoan();
        if (probe(join) instanceof Step.Emit emit && emit.batch().rowCount() > 0) {
            spiller = spiller == null ? side.shape.context.spill().newSpiller() : spiller;
            BatchBuffer rows = new BatchBuffer(side.shape.output);
            rows.append(emit.batch(), null, 0, emit.batch().rowCount());
            drained.add(Page.write(rows, spiller));
        }
    }

    @Override
    public void onOffer(int column, Sieve sieve) {
        if (join != null) {
            join.onOffer(column, sieve);
        }
    }

    @Override
    public boolean holdsSplitsBack() {
        return deferred != null && deferred.holdsSplitsBack();
    }

    @Override
    public boolean cross(Step.SplitBoundary boundary) {
        return Objects.requireNonNull(deferred).cross(boundary);
    }

    @Override
    public void close() {
        side.barrier.leave(lane.handle());
        letGo();
        if (deferred != null) {
            deferred.close();
        }
    }
}
