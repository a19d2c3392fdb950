package dev.anabranch.aggregate;

import dev.anabranch.key.KeyHasher;
import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.store.KeyMatcher;
import dev.anabranch.store.RowReader;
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

    /**
     * The rows of a batch whose groups are in the table, with the groups' addresses; and the other rows, with their hashes.
     */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Found(int count, int[] rows, int[] addresses, int[] missingRows, long[] missingHashes) {}

    private final GroupStates states;
    private final MemoryAccount memory;
    private final KeyHasher hasher;
    private final KeyMatcher matcher = new KeyMatcher();
    private final KeyRuns runs = new KeyRuns();
    private RowStore store;
    private long seed;
    private long replacedTextBytes;
    private int rowsUntilRunCheck;
    private long repeats;
    private boolean seesRuns;
    private long[] slots = Scratch.NO_LONGS;
    private long expectedGroups;
    private boolean isMostlyKnown;
    private long[] entries = Scratch.NO_LONGS;
    private int[] addresses = Scratch.NO_INTS;

    // The rows that have yet to find their group, each with the slot to try next and then the group to compare.
    private int[] pendingRows = Scratch.NO_INTS;
    private int[] pendingSlots = Scratch.NO_INTS;
    private int[] candidates = Scratch.NO_INTS;

    // The rows that have just started a group.
    private int[] newRows = Scratch.NO_INTS;
    private int[] newSlots = Scratch.NO_INTS;
    private int[] newGroups = Scratch.NO_INTS;

    GroupTable(GroupStates states, MemoryAccount memory) {
        this.states = states;
        this.memory = memory;
        store = newStore();
        hasher = KeyHasher.ofLeading(states.keyCount());
    }

    private RowStore newStore() {
        return states.keyCount() == 0
                ? new RowStore(states.layout(), memory)
                : new RowStore(states.layout(), memory, FIRST_PAGE_WORDS);
    }

    /** The table must be empty. */
    void setSeed(long newSeed) {
        seed = newSeed;
    }

    /** The groups. Fetch them again after {@link #noteReplacedText}. */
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

    /** Whether the last batch had its keys in runs. */
    boolean seesRuns() {
        return seesRuns;
    }

    /** The address of each row's group, valid until the next call. */
    int[] findOrAdd(Batch keys) {
        Batch firsts = firstOfEachRun(keys);
        return firsts == null ? findOrAddEach(keys) : runs.spread(findOrAddEach(firsts));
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

    /**
     * Looks for groups in a table that has some, and starts none. Unless {@code exact}, it misses the few that lie far from
     * their first slot. The result is valid until the next call.
     */
    Found find(Batch keys, boolean exact) {
        int count = keys.rowCount();
        growScratch(count);
        long[] hashes = hasher.hash(keys, seed);
        guess(hashes, count);
        if (!exact) {
            Found found = part(hashes, count);
            if (allMatch(matcher.differences(keys, found.rows, store, addresses, found.count), found.count)) {
                return found;
            }
            hashes = hasher.hash(keys, seed);
        }
        findExactly(keys, hashes);
        return part(hashes, count);
    }

    private static boolean allMatch(long[] differences, int count) {
        long any = 0;
        for (int i = 0; i < count; i++) {
            any |= differences[i];
        }
        return any == 0;
    }

    /** Gives each row the address of its group, or {@link Address#NONE}. */
    private void findExactly(Batch keys, long[] hashes) {
        int pending = listAll(hashes, keys.rowCount());
        while (pending > 0) {
            int toCompare = 0;
            for (int i = 0; i < pending; i++) {
                int row = pendingRows[i];
                int slot = slotFor(slots, hashes[row] & HASH_MASK, pendingSlots[i]);
                addresses[row] = (int) slots[slot] - 1;
                pendingRows[toCompare] = row;
                pendingSlots[toCompare] = slot + 1;
                candidates[toCompare] = addresses[row];
                toCompare += ~addresses[row] >>> 31;
            }
            pending = keepMismatches(keys, toCompare);
        }
    }

    /** Parts the rows without a branch, moving addresses and hashes to the front of their arrays. */
    private Found part(long[] hashes, int count) {
        int[] groups = addresses;
        int[] foundRows = newRows;
        int[] missingRows = pendingRows;
        int found = 0;
        for (int row = 0; row < count; row++) {
            int group = groups[row];
            foundRows[found] = row;
            groups[found] = group;
            missingRows[row - found] = row;
            hashes[row - found] = hashes[row];
            found += ~group >>> 31;
        }
        return new Found(found, foundRows, groups, missingRows, hashes);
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
        int count = keys.rowCount();
        growScratch(count);
        if (states.keyCount() == 0) {
            // The one group is at address 0, which is all that the array ever holds.
            if (store.rowCount() == 0) {
                states.initialise(store, new int[] {store.allocate()}, 1);
            }
            return addresses;
        }
        makeRoom(count);
        long[] hashes = hasher.hash(keys, seed);
        long groupsBefore = store.rowCount();
        int pending = isMostlyKnown ? listUnknown(keys, hashes) : listAll(hashes, count);
        while (pending > 0) {
            pending = keepMismatches(keys, probe(keys, hashes, pending));
        }
        isMostlyKnown = 4 * (store.rowCount() - groupsBefore) < count;
        return addresses;
    }

    /** Reads each row's first slot. The loop is so short that the cache misses of many rows overlap. */
    private long[] fetch(long[] hashes, int count) {
        entries = Scratch.atLeast(entries, count);
        long[] fetched = entries;
        long[] table = slots;
        int shift = shift();
        for (int row = 0; row < count; row++) {
            fetched[row] = table[(int) (hashes[row] >>> shift) & (table.length - 1)];
        }
        return fetched;
    }

    /** Gives each row the group of its first slot if that has its hash, and otherwise {@link Address#NONE}. */
    private void guess(long[] hashes, int count) {
        long[] fetched = fetch(hashes, count);
        int[] groups = addresses;
        for (int row = 0; row < count; row++) {
            long matches = (((fetched[row] ^ hashes[row]) >>> Integer.SIZE) - 1) >> 63;
            groups[row] = (int) (fetched[row] & matches) - 1;
        }
    }

    private int shift() {
        return Long.numberOfLeadingZeros(slots.length - 1L);
    }

    private int listAll(long[] hashes, int count) {
        // Only to bring the slots into the cache.
        fetch(hashes, count);
        pendingRows = Scratch.allRows(pendingRows, count);
        return startAtFirstSlots(hashes, count);
    }

    /** Settles the rows whose group is in their first slot, and lists the others. */
    private int listUnknown(Batch keys, long[] hashes) {
        int count = keys.rowCount();
        guess(hashes, count);
        int[] groups = addresses;
        for (int row = 0; row < count; row++) {
            // The first group stands in for none, and is always in the cache.
            groups[row] &= ~(groups[row] >> 31);
        }
        long[] differences = matcher.differences(keys, null, store, groups, count);
        int[] rows = pendingRows;
        int pending = 0;
        for (int row = 0; row < count; row++) {
            rows[pending] = row;
            pending += (int) ((differences[row] | -differences[row]) >>> 63);
        }
        return startAtFirstSlots(hashes, pending);
    }

    private int startAtFirstSlots(long[] hashes, int pending) {
        int shift = shift();
        for (int i = 0; i < pending; i++) {
            pendingSlots[i] = (int) (hashes[pendingRows[i]] >>> shift);
        }
        return pending;
    }

    /** The first slot from this one on that is empty or has this half of a hash. It takes one branch for both. */
    private static int slotFor(long[] table, long half, int from) {
        int mask = table.length - 1;
        int slot = from & mask;
        while ((long) (int) table[slot] * (int) ((table[slot] ^ half) >>> Integer.SIZE) != 0) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    /** Moves each pending row to a slot with its hash, or starts its group; returns how many have a candidate. */
    private int probe(Batch keys, long[] hashes, int pending) {
        int started = claimSlots(hashes, pending);
        long[] table = slots;
        if (started > 0) {
            store.allocate(started, newGroups);
            for (int i = 0; i < started; i++) {
                table[newSlots[i]] = (hashes[newRows[i]] & HASH_MASK) | (newGroups[i] + 1L);
                addresses[newRows[i]] = newGroups[i];
            }
            store.write(keys, newRows, 0, started, newGroups);
            states.initialise(store, newGroups, started);
        }
        for (int i = 0; i < pending - started; i++) {
            candidates[i] = (int) table[pendingSlots[i]++] - 1;
            addresses[pendingRows[i]] = candidates[i];
        }
        return pending - started;
    }

    /**
     * Lists the rows that come to an empty slot, which they mark as taken, and leaves the others pending. Which a row does
     * cannot be predicted, so it is not a branch.
     */
    private int claimSlots(long[] hashes, int pending) {
        long[] table = slots;
        int[] rows = pendingRows;
        int[] from = pendingSlots;
        int[] startedRows = newRows;
        int[] startedSlots = newSlots;
        int started = 0;
        for (int i = 0; i < pending; i++) {
            int row = rows[i];
            long half = hashes[row] & HASH_MASK;
            int slot = slotFor(table, half, from[i]);
            long entry = table[slot];
            long isEmpty = ((entry & ~HASH_MASK) - 1) >>> 63;
            table[slot] = entry | half | isEmpty;
            startedRows[started] = row;
            startedSlots[started] = slot;
            rows[i - started] = row;
            from[i - started] = slot;
            started += (int) isEmpty;
        }
        return started;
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

    private void growScratch(int rows) {
        addresses = Scratch.atLeast(addresses, rows);
        if (states.keyCount() > 0) {
            pendingRows = Scratch.atLeast(pendingRows, rows);
            pendingSlots = Scratch.atLeast(pendingSlots, rows);
            candidates = Scratch.atLeast(candidates, rows);
            newRows = Scratch.atLeast(newRows, rows);
            newSlots = Scratch.atLeast(newSlots, rows);
            newGroups = Scratch.atLeast(newGroups, rows);
        }
    }

    /** Keeps the table at most half full even if every row of the batch starts a group. */
    private void makeRoom(int rows) {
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
        expectedGroups = groupsToExpect;
        isMostlyKnown = false;
        replacedTextBytes = 0;
        store.clear();
        dropSlots();
    }
}
