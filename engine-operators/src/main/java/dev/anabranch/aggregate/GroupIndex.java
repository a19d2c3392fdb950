package dev.anabranch.aggregate;

import dev.anabranch.key.KeyHasher;
import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.store.KeyMatcher;
import dev.anabranch.store.RowStore;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import org.agrona.BitUtil;

/**
 * Finds the groups in a store by open addressing. A slot holds half of a group's hash over its address plus one, so keys
 * are compared only when that half matches, and then a column at a time. For one thread.
 */
public final class GroupIndex {
    /** Sets what follows the keys in new groups, unless that starts as zero. */
    public interface Initialiser {
        void initialise(RowStore store, int[] addresses, int count);
    }

    private static final long HASH_MASK = -1L << Integer.SIZE;
    private static final int FIRST_SLOTS = 64;

    /**
     * The rows of a batch whose groups are in the table, with the groups' addresses; and the other rows, with their hashes.
     */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Found(int count, int[] rows, int[] addresses, int[] missingRows, long[] missingHashes) {}

    private final Initialiser initialiser;
    private final MemoryAccount memory;
    private final KeyHasher hasher;
    private final KeyMatcher matcher = new KeyMatcher();
    private long seed;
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

    /** An index of rows that start with so many keys. */
    public GroupIndex(int keyCount, Initialiser initialiser, MemoryAccount memory) {
        this.initialiser = initialiser;
        this.memory = memory;
        hasher = KeyHasher.ofLeading(keyCount);
    }

    /** The index must be empty. */
    public void setSeed(long newSeed) {
        seed = newSeed;
    }

    long bytes() {
        return (long) Long.BYTES * slots.length;
    }

    /**
     * Looks for groups in a table that has some, and starts none. Unless {@code exact}, it misses the few that lie far from
     * their first slot. The result is valid until the next call.
     */
    Found find(Batch keys, RowStore store, boolean exact) {
        int count = keys.rowCount();
        growScratch(count);
        long[] hashes = hasher.hash(keys, seed);
        if (!exact) {
            guess(hashes, count);
            Found found = part(hashes, count);
            if (allMatch(matcher.differences(keys, found.rows, store, addresses, found.count), found.count)) {
                return found;
            }
            hashes = hasher.hash(keys, seed);
        }
        findExactly(keys, store, hashes);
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
    private void findExactly(Batch keys, RowStore store, long[] hashes) {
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
            pending = keepMismatches(keys, store, toCompare);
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

    /** The address of each row's group, which is started if need be; valid until the next call. */
    public int[] findOrAdd(Batch keys, RowStore store) {
        int count = keys.rowCount();
        growScratch(count);
        makeRoom(store.rowCount() + count);
        long[] hashes = hasher.hash(keys, seed);
        long groupsBefore = store.rowCount();
        int pending = isMostlyKnown ? listUnknown(keys, store, hashes) : listAll(hashes, count);
        while (pending > 0) {
            pending = keepMismatches(keys, store, probe(keys, store, hashes, pending));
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
    private int listUnknown(Batch keys, RowStore store, long[] hashes) {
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
    private int probe(Batch keys, RowStore store, long[] hashes, int pending) {
        int started = claimSlots(hashes, pending);
        long[] table = slots;
        if (started > 0) {
            store.allocate(started, newGroups);
            for (int i = 0; i < started; i++) {
                table[newSlots[i]] = (hashes[newRows[i]] & HASH_MASK) | (newGroups[i] + 1L);
                addresses[newRows[i]] = newGroups[i];
            }
            store.write(keys, newRows, 0, started, newGroups);
            initialiser.initialise(store, newGroups, started);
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

    private int keepMismatches(Batch keys, RowStore store, int count) {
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
        pendingRows = Scratch.atLeast(pendingRows, rows);
        pendingSlots = Scratch.atLeast(pendingSlots, rows);
        candidates = Scratch.atLeast(candidates, rows);
        newRows = Scratch.atLeast(newRows, rows);
        newSlots = Scratch.atLeast(newSlots, rows);
        newGroups = Scratch.atLeast(newGroups, rows);
    }

    /** Keeps the table at most half full with this many groups. */
    private void makeRoom(long groups) {
        int needed = Math.max(FIRST_SLOTS, Math.toIntExact(2 * Math.max(expectedGroups, groups)));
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

    /** Empties the index, which will start with room for this many groups. */
    public void clear(long groupsToExpect) {
        expectedGroups = groupsToExpect;
        isMostlyKnown = false;
        dropSlots();
    }
}
