package dev.anabranch.join;

import dev.anabranch.operator.Input;
import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.Step;
import dev.anabranch.vector.Batch;
import java.util.Deque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One lane of a join whose table has been evicted. It partitions the rest of its left rows, and then joins parts. All
 * lanes share those, once all have got this far. But if the plan {@linkplain Reliance relies} on where rows are, each
 * lane joins its own left rows with the whole right input, and waits for no other.
 */
final class DeferredJoin implements Operator {
    private final BuildSide side;
    private final Eviction eviction;
    private final LaneContext lane;
    private final Input input;
    private final SpillSizes sizes;
    private final @Nullable LeftOrder order;
    private final JoinShape shape;
    private final Partitioner partitioner;
    private @Nullable Batch first;
    private @Nullable Partitions left;
    private @Nullable Operator joining;

    /** {@code first} are left rows that the lane has already taken from its input. */
    DeferredJoin(BuildSide side, Eviction eviction, LaneContext lane, @Nullable Batch first) {
        this.side = side;
        this.eviction = eviction;
        this.lane = lane;
        this.first = first;
        input = lane.input(0);
        sizes = new SpillSizes(side.shape.context.memory(), lane.laneCount());
        boolean keepsOrder = side.reliance == Reliance.ORDER
                && side.shape.hasKeys()
                && !side.shape.spec.kind().padsRight();
        order = keepsOrder ? new LeftOrder(side.shape) : null;
        shape = order == null ? side.shape : order.numbered;
        partitioner = Partitioner.ofLeft(shape, 0, eviction.fanOut, sizes);
    }

    @Override
    public Step step() {
        if (joining != null) {
            return joining.step();
        } else if (left == null) {
            return partition();
        }
        boolean isShared = side.reliance == Reliance.NONE;
        if (isShared && !side.barrier.isOver()) {
            return Step.await(side.barrier);
        } else if (!side.moveRows()) {
            Deque<Part> parts = isShared ? eviction.sharedParts(lane.laneCount()) : eviction.partsFor(left);
            joining = new SpilledJoin(shape, parts, sizes, lane.handle(), !side.barrier.isAbandoned());
            joining = order == null ? joining : order.restore(joining, sizes);
        }
        return Step.YIELD;
    }

    private Step partition() {
        if (side.moveRows()) {
            return Step.YIELD;
        }
        Batch batch = first != null ? first : input.poll();
        first = null;
        if (batch != null) {
            partitioner.add(order == null ? batch : order.number(batch));
            return Step.YIELD;
        } else if (!input.isFinished()) {
            return input.need();
        }
        left = partitioner.finish();
        if (side.reliance == Reliance.NONE) {
            eviction.addLeft(left);
        }
        side.barrier.arrive(lane.handle());
        return Step.YIELD;
    }

    @Override
    public boolean holdsSplitsBack() {
        return order != null;
    }

    @Override
    public boolean cross(Step.SplitBoundary boundary) {
        Objects.requireNonNull(order).hold(boundary);
        return false;
    }

    @Override
    public void close() {
        partitioner.close();
        if (joining != null) {
            joining.close();
        }
    }
}
