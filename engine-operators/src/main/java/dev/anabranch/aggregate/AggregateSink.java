package dev.anabranch.aggregate;

import dev.anabranch.operator.Input;
import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.Step;
import dev.anabranch.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One input lane of an aggregate. It reduces its own rows first, and for a while stops trying if that does not pay. */
final class AggregateSink implements Operator {
    /** Looking rows up pays if a full table has taken at least this many per group, counting a run as one. */
    private static final double USEFUL_REDUCTION = 1.3;

    /** After a table that did not pay, this many times its rows pass without being looked up. */
    private static final int PASS_FACTOR = 16;

    private final Input input;
    private final SharedPartitions shared;
    private final Reducer reducer;
    private @Nullable Batch rest;
    private long rowsInTable;
    private long rowsToPass;

    AggregateSink(
            OperatorContext context,
            LaneContext lane,
            GroupStates states,
            SharedPartitions shared,
            List<List<Object>> standingGroups) {
        this.shared = shared;
        input = lane.input(0);
        reducer = new Reducer(context, lane.laneCount(), states, states.ofInput(), Reducer.CACHED_BYTES);
        if (lane.lane() == 0) {
            standingGroups.forEach(reducer::addEmptyGroup);
        }
    }

    @Override
    public Step step() {
        if (reducer.isFlushing()) {
            return flush();
        }
        Batch batch = rest != null ? rest : input.poll();
        if (batch != null) {
            int count = reducer.rowsAtOnce(batch);
            rest = count == batch.rowCount() ? null : batch.slice(count, batch.rowCount() - count);
            return add(rest == null ? batch : batch.slice(0, count));
        } else if (!input.isFinished()) {
            return input.need();
        } else if (reducer.groups().rowCount() > 0) {
            return flush();
        }
        shared.addFromInput(reducer.takePartitions());
        return Step.DONE;
    }

    private Step add(Batch batch) {
        int rows = reducer.add(batch, rowsToPass <= 0);
        if (rowsToPass > 0) {
            rowsToPass -= rows;
            return flush();
        }
        rowsInTable += rows;
        if (!reducer.isFull() || !reducer.isWorthFlushing()) {
            return rest == null ? input.need() : Step.YIELD;
        }
        long groups = reducer.groups().rowCount();
        if (groups > 1 && (double) rowsInTable < USEFUL_REDUCTION * (double) groups) {
            rowsToPass = PASS_FACTOR * rowsInTable;
        }
        return flush();
    }

    private Step flush() {
        rowsInTable = 0;
        reducer.flush();
        return Step.YIELD;
    }

    @Override
    public long spillableBytes() {
        return (reducer.isWorthFlushing() ? reducer.tableBytes() : 0) + reducer.partitionBytes();
    }

    @Override
    public void spill() {
        reducer.spill(reducer.isWorthFlushing());
    }

    @Override
    public void close() {
        reducer.close();
    }
}
