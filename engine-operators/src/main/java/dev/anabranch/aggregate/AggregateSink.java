package dev.anabranch.aggregate;

import dev.anabranch.operator.Input;
import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.Step;
import dev.anabranch.vector.Batch;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One input lane of an aggregate. It reduces its own rows as far as that pays, starting with a table that stays in the
 * cache:
 *
 * <pre>
 * FILLING --table full--&gt; KEEPING --a larger table would hold all the groups: grow--&gt; FILLING
 *                            `------too few rows find their group: flush--&gt; FILLING, or first PASSING
 * </pre>
 *
 * <p>Frequent keys are likely to be among the first, so keeping a full table serves skewed keys, and starting afresh
 * serves keys that drift.
 */
final class AggregateSink implements Operator {
    private enum Mode {
        /** Every row finds or starts a group. */
        FILLING,
        /** Rows without a group go to the partitions. */
        KEEPING,
        /** All rows go to the partitions. */
        PASSING
    }

    /** Looking rows up pays while at most this part of them finds no group. */
    private static final double USEFUL_MISS_RATE = 0.75;

    /** Starting a group and flushing it costs about this many times as much as sending on a row. */
    private static final double COST_OF_GROUP = 2;

    /** With skewed keys, new ones keep coming at no less than this part of their rate so far. */
    private static final double LONG_TAIL = 0.7;

    /** A table grows anyway once it has sent on a row for each of its bytes, since those rows take memory too. */
    private static final int SENT_ROWS_PER_BYTE = 1;

    /** A kept table is judged after this many rows. */
    private static final int TRIAL_ROWS = 4096;

    /** After a table that did not pay, this many times its rows pass without being looked up. */
    private static final int PASS_FACTOR = 32;

    private final Input input;
    private final int laneCount;
    private final Reducer reducer;
    private final NullKeys nullKeys;
    private final Consumer<Reducer> whenWhole;
    private boolean hasHandedOver;

    /** What all lanes will send to the partitions, which can be told only once the input has ended. */
    private long expectedRows = Long.MAX_VALUE;

    private Mode mode = Mode.FILLING;
    private long wantedTableBytes = Sizes.CACHED_TABLE_BYTES;
    private @Nullable Batch rest;
    private int nextRow;

    // Of the current table, counting a run of equal keys as one row.
    private long rowsToFill;
    private long rowsSent;

    private long trialRows;
    private long trialMisses;
    private long rowsToPass;

    AggregateSink(
            OperatorContext context,
            LaneContext lane,
            GroupStates states,
            Backlog backlog,
            Consumer<Reducer> whenWhole,
            List<List<Object>> standingGroups) {
        this.whenWhole = whenWhole;
        input = lane.input(0);
        laneCount = lane.laneCount();
        reducer = new Reducer(context, laneCount, states, () -> backlog.first(expectedRows));
        nullKeys = new NullKeys(states.keyColumns());
        if (lane.lane() == 0) {
            standingGroups.forEach(reducer::addEmptyGroup);
        }
    }

    @Override
    public Step step() {
        if (reducer.isFlushing()) {
            flush();
            return Step.YIELD;
        }
        Batch batch = rest != null ? rest : input.poll();
        if (batch == null) {
            return input.isFinished() ? finish() : input.need();
        }
        int count = reducer.rowsAtOnce(batch, nextRow);
        add(count == batch.rowCount() ? batch : batch.slice(nextRow, count));
        nextRow = (nextRow + count) % batch.rowCount();
        rest = nextRow == 0 ? null : batch;
        return rest == null ? input.need() : Step.YIELD;
    }

    private void add(Batch rows) {
        NullKeys.Parts parts = mode == Mode.PASSING ? null : nullKeys.part(rows);
        if (parts != null && parts.nulls().rowCount() > 0) {
            reducer.addToNullGroup(parts.nulls());
        }
        if (parts == null || parts.keyed().rowCount() > 0) {
            reduce(parts == null ? rows : parts.keyed());
        }
    }

    private void reduce(Batch rows) {
        switch (mode) {
            case FILLING -> {
                rowsToFill += reducer.add(RowKind.INPUT, rows);
                mode = isFull() ? Mode.KEEPING : mode;
            }
            case KEEPING -> {
                trialMisses += reducer.addKnown(RowKind.INPUT, rows, false);
                trialRows += rows.rowCount();
                judgeKeptTable();
            }
            case PASSING -> {
                rowsToPass -= reducer.pass(rows);
                mode = rowsToPass > 0 ? mode : Mode.FILLING;
            }
        }
    }

    private boolean isFull() {
        return reducer.isFull(reducer.isIndexed() ? Long.MAX_VALUE : wantedTableBytes);
    }

    private void judgeKeptTable() {
        if (reducer.isOversized()) {
            flush();
        } else if (trialRows >= TRIAL_ROWS) {
            double missRate = (double) trialMisses / (double) trialRows;
            double missRateAfresh = (double) reducer.groups().rowCount() / (double) rowsToFill;
            rowsSent += trialMisses;
            trialRows = 0;
            trialMisses = 0;
            if (shouldGrow(missRate, missRateAfresh)) {
                wantedTableBytes = 2 * reducer.tableBytes();
                mode = Mode.FILLING;
            } else if (missRate > Math.min(USEFUL_MISS_RATE, COST_OF_GROUP * missRateAfresh)) {
                rowsToPass = missRateAfresh > USEFUL_MISS_RATE ? PASS_FACTOR * rowsToFill : 0;
                flush();
            }
        }
    }

    /** If keys are spread evenly, the part of the rows that find their group is the part of the groups that it has. */
    private boolean shouldGrow(double missRate, double missRateAfresh) {
        long bytes = reducer.tableBytes();
        boolean couldHoldAll = (1 - missRate) * (double) reducer.maxTableBytes() > (double) bytes;
        boolean isSkewed = missRate < 0.5 && missRate > LONG_TAIL * missRateAfresh;
        return couldHoldAll && (!isSkewed || rowsSent > SENT_ROWS_PER_BYTE * bytes);
    }

    private void flush() {
        mode = rowsToPass > 0 ? Mode.PASSING : Mode.FILLING;
        rowsToFill = 0;
        rowsSent = 0;
        reducer.flush();
    }

    private Step finish() {
        if (reducer.isWhole()) {
            hasHandedOver = true;
            whenWhole.accept(reducer);
            return Step.DONE;
        } else if (reducer.groups().rowCount() > 0) {
            expectedRows = laneCount * reducer.groups().rowCount();
            flush();
            return Step.YIELD;
        }
        reducer.drain();
        return Step.DONE;
    }

    @Override
    public long spillableBytes() {
        return reducer.tableBytes() + reducer.stagingBytes();
    }

    @Override
    public void spill() {
        if (reducer.tableBytes() > 0) {
            flush();
        } else {
            reducer.spillStaging();
        }
    }

    @Override
    public void close() {
        if (!hasHandedOver) {
            reducer.close();
        }
    }
}
