package dev.anabranch.aggregate;

import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.Step;
import dev.anabranch.spill.Spiller;
import dev.anabranch.store.RowQueue;
import dev.anabranch.store.RowReader;
import dev.anabranch.vector.Batch;
import org.jspecify.annotations.Nullable;

/** One output lane of an aggregate. It claims bundles of partial groups, merges each, and emits its results. */
final class AggregateOutput implements Operator {
    private static final long TABLE_BYTES = 16 << 20;

    private final SharedPartitions shared;
    private final Reducer reducer;
    private final RowReader reader;
    private final Spiller spiller;
    private final GroupResults results;
    private SharedPartitions.@Nullable Bundle bundle;
    private @Nullable Batch rest;
    private boolean isEmitting;
    private int emitPosition;

    AggregateOutput(OperatorContext context, LaneContext lane, GroupStates states, SharedPartitions shared) {
        this.shared = shared;
        reducer = new Reducer(context, lane.laneCount(), states, states.ofGroups(), TABLE_BYTES);
        reader = new RowReader(states.layout(), context.batchRows());
        spiller = context.spill().newSpiller();
        results = new GroupResults(states, context.fuseAfterRows());
    }

    @Override
    public Step step() {
        if (isEmitting) {
            return emit();
        } else if (bundle != null) {
            merge(bundle);
            return Step.YIELD;
        }
        bundle = shared.claim();
        if (bundle == null) {
            return Step.DONE;
        }
        reducer.setLevel(bundle.level());
        return Step.YIELD;
    }

    private void merge(SharedPartitions.Bundle claimed) {
        RowQueue part = claimed.parts().peek();
        if (reducer.isFlushing()) {
            reducer.flush();
        } else if (part != null && reducer.isFull() && reducer.isWorthFlushing()) {
            reducer.flush();
        } else if (part != null) {
            Batch groups = rest != null ? rest : part.poll(reader, spiller);
            if (groups == null) {
                claimed.parts().remove();
            } else {
                int count = reducer.rowsAtOnce(groups);
                rest = count == groups.rowCount() ? null : groups.slice(count, groups.rowCount() - count);
                reducer.add(groups.slice(0, count), true);
            }
        } else if (!reducer.hasPartitions()) {
            bundle = null;
            isEmitting = true;
        } else if (reducer.groups().rowCount() > 0) {
            reducer.flush();
        } else {
            shared.addFiner(claimed.level() + 1, reducer.takePartitions().values());
            bundle = null;
        }
    }

    private Step emit() {
        Batch groups = reader.readFrom(reducer.groups(), emitPosition);
        if (groups == null) {
            reducer.clearTable();
            isEmitting = false;
            emitPosition = 0;
            return Step.YIELD;
        }
        emitPosition = reader.positionAfter();
        return Step.emit(results.of(groups));
    }

    /** The table being merged or emitted is not spilled: it is bounded by this lane's share of the memory limit. */
    @Override
    public long spillableBytes() {
        return reducer.partitionBytes();
    }

    @Override
    public void spill() {
        reducer.spill(false);
    }

    @Override
    public void close() {
        reducer.close();
        if (bundle != null) {
            bundle.parts().forEach(RowQueue::dropMemory);
        }
    }
}
