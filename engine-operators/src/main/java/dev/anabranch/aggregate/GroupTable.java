package dev.anabranch.aggregate;

import dev.anabranch.key.KeyHasher;
import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.store.KeyMatcher;
import dev.anabranch.store.RowStore;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/**
 * Groups in a store, found by open addressing. A slot holds half of a group's hash over its address plus one, so keys
 * are compared only when that half matches, and then a column at a time. For one thread.
 */
final class GroupTable {
    private static final long HASH_MASK = -1L << Integer.SIZE;
    private static final int FIRST_SLOTS = 64;

    /** Groups that all lie in one page are updated by a quicker loop. */
    private static final int FIRST_PAGE_WORDS = 1024;

    /** After a batch whose keys did not come in runs, this many rows pass before runs are looked for again. */
    private static final int ROWS_BETWEEN_RUN_CHECKS = 1 << 17;

    private final GroupStates states;
    private final MemoryAccount memory;
    private final RowStore store;
    private final KeyHasher hasher;
    private final long seed;
    private final KeyMatcher matcher = new KeyMatcher();
    private final KeyRuns runs = new KeyRuns();
    private int rowsUntilRunCheck;
    private long repeats;
    private long[] slots = Scratch.NO_LONGS;
    private long expectedGroups;
    private int[] allRows = Scratch.NO_INTS;
    private int[] addresses = Scratch.NO_INTS;

    // The rows that have yet to find their group, each with the slot to try next and then the group to compare.
    private int[] pendingRows = Scratch.NO_INTS;
    private int[] pendingSlots = Scratch.NO_INTS;
    private int[] candidates = Scratch.NO_INTS;

    // The rows that have just started a group.
    private int[] newRows = Scratch.NO_INTS;
    private int[] newGroups = Scratch.NO_INTS;

    GroupTable(GroupStates states, MemoryAccount memory, long seed) {
        this.states = states;
        this.memory = memory;
        this.seed = seed;
        store = states.keyCount() == 0
                ? new RowStore(states.layout(), memory)
                : new RowStore(states.layout(), memory, FIRST_PAGE_WORDS);
        hasher = KeyHasher.ofLeading(states.keyCount());
    }

    RowStore store() {
        return store;
    }

    long bytes() {
        return store.bytes() + (long) Long.BYTES * slots.length;
    }

    /** How many rows have simply joined the group of the row before. */
    long repeats() {
        return repeats;
    }

    /** The address of each row's group, valid until the next call. */
    int[] findOrAdd(Batch keys) {
        Batch firsts = firstOfEachRun(keys);
        return firsts == null ? findOrAddEach(keys) : runs.spread(findOrAddEach(firsts));
    }

    /** Starts a group for every row, or run of equal keys, without looking for an equal one. */
    int[] addAll(Batch keys) {
        Batch firsts = firstOfEachRun(keys);
        return firsts == null ? addEach(keys) : runs.spread(addEach(firsts));
    }

    /** Null unless runs save at least a quarter of the rows. */
    private @Nullable Batch firstOfEachRun(Batch keys) {
        int count = keys.rowCount();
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
        repeats += count - firsts.rowCount();
        return firsts;
    }

    private int[] findOrAddEach(Batch keys) {
        int count = keys.rowCount();
        addresses = Scratch.atLeast(addresses, count);
        if (states.keyCount() == 0) {
            // The one group is at address 0, which is all that the array ever holds.
            if (store.rowCount() == 0) {
                states.initialise(store, new int[] {store.allocate()}, 1);
            }
            return addresses;
        }
        makeRoom(count);
        long[] hashes = hasher.hash(keys, seed);
        int shift = Long.numberOfLeadingZeros(slots.length - 1L);
        int pending = settleKnown(keys, hashes, shift);
        for (int i = 0; i < pending; i++) {
            pendingSlots[i] = (int) (hashes[pendingRows[i]] >>> shift);
        }
        while (pending > 0) {
            pending = keepMismatches(keys, probe(keys, hashes, pending));
        }
        return addresses;
    }

    /**
     * Settles the rows whose group is in one of their first two slots, and lists the others as pending. No branch here
     * depends on the table, so the cache misses of many rows overlap.
     */
    private int settleKnown(Batch keys, long[] hashes, int shift) {
        int count = keys.rowCount();
        if (store.rowCount() == 0) {
            pendingRows = Scratch.allRows(pendingRows, count);
            return count;
        }
        guess(slots, hashes, shift, addresses, count);
        allRows = Scratch.allRows(allRows, count);
        long[] differences = matcher.differences(keys, allRows, store, addresses, count);
        int[] rows = pendingRows;
        int pending = 0;
        for (int row = 0; row < count; row++) {
            rows[pending] = row;
            pending += (int) ((differences[row] | -differences[row]) >>> 63);
        }
        return pending;
    }

    /** Gives each row the group of a slot that has its hash, or else the first group, which is always in cache. */
    private static void guess(long[] table, long[] hashes, int shift, int[] groups, int count) {
        int mask = table.length - 1;
        for (int row = 0; row < count; row++) {
            long hash = hashes[row];
            int slot = (int) (hash >>> shift);
            long first = table[slot & mask];
            long second = table[(slot + 1) & mask];
            long firstMatches = (((first ^ hash) >>> Integer.SIZE) - 1) >> 63;
            long secondMatches = (((second ^ hash) >>> Integer.SIZE) - 1) >> 63;
            int group = (int) ((first & firstMatches) | (second & secondMatches & ~firstMatches)) - 1;
            groups[row] = group & ~(group >> 31);
        }
    }

    private int[] addEach(Batch keys) {
        int[] added = store.append(keys, null, 0, keys.rowCount());
        states.initialise(store, added, keys.rowCount());
        return added;
    }

    /** Moves each pending row to a slot with its hash, or starts its group; returns how many have a candidate. */
    private int probe(Batch keys, long[] hashes, int pending) {
        long[] table = slots;
        int mask = table.length - 1;
        int started = 0;
        int toCompare = 0;
        for (int i = 0; i < pending; i++) {
            int row = pendingRows[i];
            long half = hashes[row] & HASH_MASK;
            int slot = pendingSlots[i] & mask;
            long entry = table[slot];
            while (entry != 0 && (entry & HASH_MASK) != half) {
                slot = (slot + 1) & mask;
                entry = table[slot];
            }
            if (entry == 0) {
                int address = store.allocate();
                table[slot] = half | (address + 1L);
                addresses[row] = address;
                newRows[started] = row;
                newGroups[started++] = address;
            } else {
                addresses[row] = (int) entry - 1;
                pendingRows[toCompare] = row;
                pendingSlots[toCompare] = slot + 1;
                candidates[toCompare++] = (int) entry - 1;
            }
        }
        if (started > 0) {
            store.write(keys, newRows, 0, started, newGroups);
            states.initialise(store, newGroups, started);
        }
        return toCompare;
    }

    private int keepMismatches(Batch keys, int count) {
        long[] differences = matcher.differences(keys, pendingRows, store, candidates, count);
        int kept = 0;
        for (int i = 0; i < count; i++) {
            if (differences[i] != 0) {
                pendingRows[kept] = pendingRows[i];
                pendingSlots[kept++] = pendingSlots[i];
            }
        }
        return kept;
    }

    /** Keeps the table at most half full even if every row of the batch starts a group. */
    private void makeRoom(int rows) {
        pendingRows = Scratch.atLeast(pendingRows, rows);
        pendingSlots = Scratch.atLeast(pendingSlots, rows);
        candidates = Scratch.atLeast(candidates, rows);
        newRows = Scratch.atLeast(newRows, rows);
        newGroups = Scratch.atLeast(newGroups, rows);
        int needed = Math.max(FIRST_SLOTS, Math.toIntExact(2 * Math.max(expectedGroups, store.rowCount() + rows)));
        if (slots.length >= needed) {
            return;
        }
        long[] grown = memory.takeWords(BitUtil.findNextPositivePowerOfTwo(needed));
        int shift = Long.numberOfLeadingZeros(grown.length - 1L);
        for (int i = 0, used = packEntries(slots); i < used; i++) {
            int slot = (int) (slots[i] >>> shift);
            while (grown[slot] != 0) {
                slot = (slot + 1) & (grown.length - 1);
            }
            grown[slot] = slots[i];
        }
        dropSlots();
        slots = grown;
    }

    /** Moves the entries to the front without a branch, which half of the slots would mispredict. */
    private static int packEntries(long[] table) {
        int used = 0;
        for (long entry : table) {
            table[used] = entry;
            used += (int) ((entry | -entry) >>> 63);
        }
        return used;
    }

    private void dropSlots() {
        if (slots.length > 0) {
            memory.giveBack(slots);
            slots = Scratch.NO_LONGS;
        }
    }

    /** Empties the table, whose slots will start with room for this many groups. */
    void clear(long groupsToExpect) {
        expectedGroups = groupsToExpect;
        store.clear();
        dropSlots();
    }
}
