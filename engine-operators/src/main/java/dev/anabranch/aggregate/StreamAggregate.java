package dev.anabranch.aggregate;

import dev.anabranch.operator.Input;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.Step;
import dev.anabranch.store.KeyMatcher;
import dev.anabranch.store.RowReader;
import dev.anabranch.store.RowStore;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import java.util.Objects;

/**
 * One lane of a streaming aggregate. Each run of a batch is a group. All but the last are emitted at once; the last
 * stays open, alone in the store, since the next batch may go on with it.
 */
final class StreamAggregate implements Operator {
    private static final int[] FIRST = {0};

    private final Input input;
    private final GroupStates states;
    private final RowStore groups;
    private final RowReader reader;
    private final GroupFolder folder;
    private final GroupResults results;
    private final KeyRuns runs = new KeyRuns();
    private final KeyMatcher matcher = new KeyMatcher();
    private int[] groupOfRun = Scratch.NO_INTS;
    private long unread;
    private int position;

    StreamAggregate(OperatorContext context, Input input, GroupStates states) {
        this.input = input;
        this.states = states;
        groups = new RowStore(states.layout(), context.memory());
        reader = new RowReader(states.layout(), context.batchRows());
        folder = new GroupFolder(states.folding(RowKind.INPUT), context.fuseAfterRows());
        results = new GroupResults(states, context.fuseAfterRows());
    }

    @Override
    public Step step() {
        if (unread > 0) {
            return emitClosedGroups();
        }
        Batch batch = input.poll();
        if (batch != null) {
            add(batch);
            return Step.YIELD;
        } else if (!input.isFinished()) {
            return input.need();
        }
        Batch last = reader.readFrom(groups, 0);
        groups.clear();
        return last == null ? Step.DONE : Step.emit(results.of(last));
    }

    private void add(Batch batch) {
        Batch keys = runs.firstOfEach(folder.keysOf(batch));
        int continued = groups.rowCount() > 0 && matcher.differences(keys, FIRST, groups, FIRST, 1)[0] == 0 ? 1 : 0;
        int started = keys.rowCount() - continued;
        int[] added = groups.append(keys, null, continued, started);
        states.initialise(groups, added, started);
        groupOfRun = Scratch.atLeast(groupOfRun, keys.rowCount());
        groupOfRun[0] = FIRST[0];
        System.arraycopy(added, 0, groupOfRun, continued, started);
        folder.fold(batch, runs.spread(groupOfRun), groups);
        unread = groups.rowCount();
        position = 0;
    }

    private Step emitClosedGroups() {
        Batch read = Objects.requireNonNull(reader.readFrom(groups, position));
        position = reader.positionAfter();
        unread -= read.rowCount();
        int closed = read.rowCount();
        if (unread == 0) {
            groups.clear();
            groups.append(read, null, --closed, 1);
        }
        return closed == 0 ? Step.YIELD : Step.emit(results.of(read.slice(0, closed)));
    }

    @Override
    public void close() {
        groups.clear();
    }
}
