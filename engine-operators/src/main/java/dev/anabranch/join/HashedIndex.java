package dev.anabranch.join;

import dev.anabranch.key.KeyHasher;
import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.operator.SharedWork;
import dev.anabranch.store.RowStore;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.BatchBuffer;
import java.util.List;
import java.util.stream.IntStream;

/**
 * An index of any keys. A slot holds the head of its chain, plus one, under a small Bloom filter of the chain's
 * hashes, so most keys that are absent never touch a row.
 */
final class HashedIndex extends JoinIndex {
    private static final long FILTER_MASK = -1L << Integer.SIZE;

    private final int keyCount;
    private final long seed;
    private final long[] slots;
    private final int shift;
    private final SharedWork building;

    HashedIndex(RowStore store, MemoryAccount memory, int keyCount, long seed) {
        super(store, memory);
        this.keyCount = keyCount;
        this.seed = seed;
        slots = takeWords(store.rowCount() + store.rowCount() / 2);
        shift = Long.numberOfLeadingZeros(slots.length - 1L);
        building = new SharedWork(List.of(eachPage(this::link)));
    }

    private static long filterBits(long hash) {
        return ((1L << (hash & 31)) | (1L << ((hash >>> 5) & 31))) << Integer.SIZE;
    }

    private void link(int[] addresses, int count) {
        int[] columns = IntStream.range(0, keyCount).toArray();
        BatchBuffer keys =
                new BatchBuffer(Schema.of(store.layout().schema().columns().subList(0, keyCount)));
        KeyHasher hasher = new KeyHasher(columns);
        for (int done = 0; done < count; done += keys.rowCount()) {
            long[] hashes = hasher.hash(store.read(columns, addresses, done, count - done, keys), seed);
            for (int i = 0; i < keys.rowCount(); i++) {
                insert(addresses[done + i], hashes[i]);
            }
        }
    }

    private void insert(int address, long hash) {
        int slot = (int) (hash >>> shift);
        long before;
        do {
            before = (long) WORDS.getOpaque(slots, slot);
        } while (!WORDS.compareAndSet(slots, slot, before, (before & FILTER_MASK) | filterBits(hash) | (address + 1L)));
        store.setWord(address, linkWord, (int) before - 1L);
    }

    @Override
    SharedWork building() {
        return building;
    }

    @Override
    Finder newFinder() {
        KeyHasher hasher = KeyHasher.ofLeading(keyCount);
        return (keys, rows, heads) -> listCandidates(hasher.hash(keys, seed), keys.rowCount(), rows, heads);
    }

    /** No branch depends on a slot, so the cache misses of many rows overlap. */
    private int listCandidates(long[] hashes, int count, int[] rows, int[] heads) {
        int found = 0;
        for (int row = 0; row < count; row++) {
            long slot = slots[(int) (hashes[row] >>> shift)];
            long missingBits = (filterBits(hashes[row]) & ~slot) >>> Integer.SIZE;
            rows[found] = row;
            heads[found] = (int) slot - 1;
            found += (int) ((missingBits - 1) >>> 63);
        }
        return found;
    }

    @Override
    boolean isExact() {
        return false;
    }

    @Override
    boolean isUnique() {
        return false;
    }

    @Override
    void close() {
        memory.giveBack(slots);
    }
}
