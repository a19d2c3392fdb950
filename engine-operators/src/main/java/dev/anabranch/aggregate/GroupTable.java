package dev.anabranch.aggregate;

import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.store.Address;
import dev.anabranch.store.RowReader;
import dev.anabranch.store.RowStore;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Groups in a store, with an index of their keys that is asked once for each run of equal ones. For one thread. */
final class GroupTable {
    /** Groups that all lie in one page are updated by a quicker loop. */
    private static final int FIRST_PAGE_WORDS = 1024;

    /** After a batch whose keys did not come in runs, this many rows pass before runs are looked for again. */
    private static final int ROWS_BETWEEN_RUN_CHECKS = 1 << 17;

    private final GroupStates states;
    private final MemoryAccount memory;
    private final GroupIndex index;
    private final KeyRuns runs = new KeyRuns();
    private RowStore store;
    private long replacedTextBytes;
    private int rowsUntilRunCheck;
    private long repeats;
    private boolean seesRuns;
    private int[] zeros = Scratch.NO_INTS;
    private int nullGroup = Address.NONE;
    private int[] nullGroups = Scratch.NO_INTS;

    GroupTable(GroupStates states, MemoryAccount memory) {
        this.states = states;
        this.memory = memory;
        store = newStore();
        index = new GroupIndex(states.keyCount(), states::initialise, memory);
    }

    private RowStore newStore() {
        return states.keyCount() == 0
                ? new RowStore(states.layout(), memory)
                : new RowStore(states.layout(), memory, FIRST_PAGE_WORDS);
    }

    /** The table must be empty. */
    void setSeed(long seed) {
        index.setSeed(seed);
    }

    /** The groups. Fetch them again after {@link #noteReplacedText}. */
    RowStore store() {
        return store;
    }

    long bytes() {
        return store.bytes() + index.bytes();
    }

    /** How many rows have simply joined the group of the row before. */
    long repeats() {
        return repeats;
    }

    /** Whether the last batch had its keys in runs. */
    boolean seesRuns() {
        return seesRuns;
    }

    /** The address of each row's group, valid until the next call. */
    int[] findOrAdd(Batch keys) {
        Batch firsts = firstOfEachRun(keys);
        return firsts == null ? findOrAddEach(keys) : runs.spread(findOrAddEach(firsts));
    }

    /** Like {@link #findOrAdd}, for keys that are all NULL. */
    int[] findOrAddNull(Batch keys) {
        if (nullGroup == Address.NONE) {
            nullGroup = index.findOrAdd(keys.slice(0, 1), store)[0];
        }
        nullGroups = Scratch.atLeast(nullGroups, keys.rowCount());
        Arrays.fill(nullGroups, 0, keys.rowCount(), nullGroup);
        return nullGroups;
    }

    /** Starts a group for every run of equal keys, without looking for an equal one; null if there are few runs. */
    int @Nullable [] addRuns(Batch keys) {
        Batch firsts = firstOfEachRun(keys);
        if (firsts == null) {
            return null;
        }
        int[] added = store.append(firsts, null, 0, firsts.rowCount());
        states.initialise(store, added, firsts.rowCount());
        return runs.spread(added);
    }

    /** See {@link GroupIndex#find}. */
    GroupIndex.Found find(Batch keys, boolean exact) {
        return index.find(keys, store, exact);
    }

    /** Null unless runs save at least a quarter of the rows. */
    private @Nullable Batch firstOfEachRun(Batch keys) {
        int count = keys.rowCount();
        seesRuns = false;
        if (states.keyCount() == 0 || count < 2) {
            return null;
        } else if (rowsUntilRunCheck > 0) {
            rowsUntilRunCheck -= count;
            return null;
        }
        Batch firsts = runs.firstOfEach(keys);
        if (4 * (count - firsts.rowCount()) < count) {
            rowsUntilRunCheck = ROWS_BETWEEN_RUN_CHECKS;
            return null;
        }
        seesRuns = true;
        repeats += count - firsts.rowCount();
        return firsts;
    }

    private int[] findOrAddEach(Batch keys) {
        if (states.keyCount() > 0) {
            return index.findOrAdd(keys, store);
        } else if (store.rowCount() == 0) {
            states.initialise(store, new int[] {store.allocate()}, 1);
        }
        // The one group is at address 0.
        zeros = Scratch.atLeast(zeros, keys.rowCount());
        return zeros;
    }

    /**
     * Counts text that a least or greatest value has left behind, and once that could be half of the store, copies the
     * groups into a new one. They keep their addresses.
     */
    void noteReplacedText(long bytes, RowReader reader) {
        replacedTextBytes += bytes;
        if (bytes > 0 && replacedTextBytes > store.bytes() / 2) {
            RowStore fresh = newStore();
            for (Batch groups = reader.readFrom(store, 0);
                    groups != null;
                    groups = reader.readFrom(store, reader.positionAfter())) {
                fresh.append(groups, null, 0, groups.rowCount());
            }
            store.clear();
            store = fresh;
            replacedTextBytes = 0;
        }
    }

    /** Empties the table, whose slots will start with room for this many groups. */
    void clear(long groupsToExpect) {
        replacedTextBytes = 0;
        nullGroup = Address.NONE;
        store.clear();
        index.clear(groupsToExpect);
    }
}
