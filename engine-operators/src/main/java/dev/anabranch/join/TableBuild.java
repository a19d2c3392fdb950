package dev.anabranch.join;

import dev.anabranch.operator.Input;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.Step;
import dev.anabranch.stream.BatchCutter;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One lane's share of a join's right input. It fills a table of its own, or partitions once the shared one is evicted. */
final class TableBuild implements Operator {
    private static final Vector NO_MARKS = VectorBuffer.constant(Type.BIGINT, 0L);

    private final BuildSide side;
    private final JoinShape shape;
    private final Input input;
    private final int laneCount;
    private @Nullable JoinTable rows;
    private @Nullable Partitioner partitioner;

    TableBuild(BuildSide side, Input input, int laneCount) {
        this.side = side;
        this.input = BatchCutter.cutting(input);
        this.laneCount = laneCount;
        shape = side.shape;
        rows = new JoinTable(shape);
    }

    @Override
    public Step step() {
        Eviction eviction = side.eviction();
        if (eviction != null) {
            return partition(eviction);
        }
        Batch batch = input.poll();
        if (batch != null) {
            JoinTable own = Objects.requireNonNull(rows);
            long before = own.bytes();
            own.add(batch.project(shape.storedColumns));
            side.countStored(own.bytes() - before);
        }
        return input.needOrDone();
    }

    private Step partition(Eviction eviction) {
        handOver();
        if (side.moveRows()) {
            return Step.YIELD;
        } else if (partitioner == null) {
            partitioner =
                    Partitioner.ofRight(shape, 0, eviction.fanOut, new SpillSizes(shape.context.memory(), laneCount));
        }
        Batch batch = input.poll();
        if (batch != null) {
            Batch stored = batch.project(shape.storedColumns);
            partitioner.add(
                    shape.spec.kind().tracksRight() ? stored.beside(Batch.of(batch.rowCount(), NO_MARKS)) : stored);
        }
        if (input.isFinished()) {
            eviction.addRight(partitioner.finish());
        }
        return input.needOrDone();
    }

    private void handOver() {
        if (rows != null) {
            side.add(rows);
            rows = null;
        }
    }

    @Override
    public long spillableBytes() {
        return rows != null && side.mayEvict() ? rows.bytes() : 0;
    }

    @Override
    public void spill() {
        side.evict();
        handOver();
    }

    @Override
    public void close() {
        handOver();
        if (partitioner != null) {
            partitioner.close();
        }
    }
}
