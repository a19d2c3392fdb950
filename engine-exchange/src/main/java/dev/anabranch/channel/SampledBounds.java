package dev.anabranch.channel;

import dev.anabranch.key.RowOrder;
import dev.anabranch.operator.LaneHandle;
import dev.anabranch.operator.Wait;
import dev.anabranch.operator.WaitReason;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The barrier at which the producers of a range exchange pool their samples. The last to arrive picks the bounds. */
final class SampledBounds implements Wait {
    private record Point(Batch rows, int row, long weight) {}

    private final Schema keys;
    private final RowOrder order;
    private final List<? extends LaneHandle> producers;
    private final int consumerCount;
    private final Set<LaneHandle> missing;
    private final List<Point> points = new ArrayList<>();
    private volatile @Nullable Batch bounds;

    SampledBounds(Schema keys, List<SortKey> order, List<? extends LaneHandle> producers, int consumerCount) {
        this.keys = keys;
        this.order = new RowOrder(keys, order);
        this.producers = producers;
        this.consumerCount = consumerCount;
        missing = new LinkedHashSet<>(producers);
    }

    /** The bounds, once every producer has arrived. */
    @Nullable
    Batch bounds() {
        return bounds;
    }

    void arrive(LaneHandle producer, Sample sample) {
        synchronized (this) {
            Batch rows = sample.rows();
            for (int row = 0; row < rows.rowCount(); row++) {
                points.add(new Point(rows, row, sample.weight()));
            }
            missing.remove(producer);
            if (!missing.isEmpty()) {
                return;
            }
        }
        bounds = quantiles();
        producers.forEach(LaneHandle::wakeIfWaitIsOver);
    }

    private Batch quantiles() {
        points.sort((a, b) -> order.compare(a.rows, a.row, order, b.rows, b.row));
        long total = points.stream().mapToLong(Point::weight).sum();
        BatchBuffer chosen = new BatchBuffer(keys);
        long passed = 0;
        for (Point point : points) {
            passed += point.weight;
            while (chosen.rowCount() < consumerCount - 1 && passed * consumerCount > total * (chosen.rowCount() + 1)) {
                chosen.append(point.rows, null, point.row, 1);
            }
        }
        return chosen.batch();
    }

    @Override
    public WaitReason reason() {
        return WaitReason.BARRIER;
    }

    @Override
    public boolean isOver() {
        return bounds != null;
    }

    @Override
    public synchronized void forEachAwaited(Consumer<LaneHandle> action) {
        missing.forEach(action);
    }
}
