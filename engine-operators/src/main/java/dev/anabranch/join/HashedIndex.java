package dev.anabranch.join;

import dev.anabranch.key.KeyHasher;
import dev.anabranch.key.Sieve;
import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.operator.SharedWork;
import dev.anabranch.store.RowStore;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Selector;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An index of any keys. A slot holds the head of its chain, plus one, under a small Bloom filter of the chain's
 * hashes, so most keys that are absent never touch a row. The hash has a random seed, so keys cannot be chosen to collide.
 */
final class HashedIndex extends JoinIndex {
    private static final long FILTER_MASK = -1L << Integer.SIZE;

    /** After a batch of which the sketch passed most rows, it is not asked about this many. */
    private static final int BATCHES_BETWEEN_TRIALS = 64;

    private final int[] keyColumns;
    private final long seed;
    private final long[] slots;
    private final int shift;
    private final @Nullable KeySketch sketch;
    private final SharedWork building;
    private final Queue<Linker> idleLinkers = new ConcurrentLinkedQueue<>();
    private volatile boolean isUnique = true;

    /** If {@code isSketched}, the first key is an integer that is never NULL, and also goes into a {@link KeySketch}. */
    HashedIndex(RowStore store, MemoryAccount memory, int keyCount, long seed, boolean isSketched) {
        super(store, memory);
        this.seed = seed;
        keyColumns = IntStream.range(0, keyCount).toArray();
        slots = takeWords(store.rowCount() + store.rowCount() / 2);
        shift = Long.numberOfLeadingZeros(slots.length - 1L);
        sketch = isSketched ? new KeySketch(takeWords(KeySketch.wordsFor(store.rowCount()))) : null;
        SharedWork.Phase linking = eachPage((addresses, count) -> {
            Linker linker = Objects.requireNonNullElseGet(idleLinkers.poll(), Linker::new);
            linker.link(addresses, count);
            idleLinkers.add(linker);
            if (sketch != null) {
                long[] keys = keysAt(addresses, count);
                synchronized (sketch) {
                    sketch.add(keys, count);
                }
            }
        });
        building = new SharedWork(List.of(linking));
    }

    private static long filterBits(long hash) {
        return ((1L << (hash & 31)) | (1L << ((hash >>> 5) & 31))) << Integer.SIZE;
    }

    /** One if a slot's chain may hold this hash, and otherwise zero. */
    private static int mayHold(long slot, long hash) {
        return (int) ((((filterBits(hash) & ~slot) >>> Integer.SIZE) - 1) >>> 63);
    }

    /** Puts rows at the heads of their chains, and notices if a key comes twice. For one thread at a time. */
    private final class Linker {
        private final BatchBuffer keys =
                new BatchBuffer(Schema.of(store.layout().schema().columns().subList(0, keyColumns.length)));
        private final KeyHasher hasher = new KeyHasher(keyColumns);
        private final ChainSearch search = new ChainSearch(HashedIndex.this);
        private long[] seen = Scratch.NO_LONGS;
        private int[] suspects = Scratch.NO_INTS;
        private int[] chains = Scratch.NO_INTS;

        void link(int[] addresses, int count) {
            suspects = Scratch.atLeast(suspects, count);
            chains = Scratch.atLeast(chains, count);
            for (int done = 0; done < count; done += keys.rowCount()) {
                Batch batch = store.read(keyColumns, addresses, done, count - done, keys);
                long[] hashes = hasher.hash(batch, seed);
                // An atomic write waits out its cache miss alone, so the slots are all fetched first.
                seen = fetchSlots(hashes, batch.rowCount(), seen);
                int suspectCount = 0;
                for (int i = 0; i < batch.rowCount(); i++) {
                    long before = insert(addresses[done + i], hashes[i], seen[i]);
                    suspects[suspectCount] = i;
                    chains[suspectCount] = (int) before - 1;
                    suspectCount += mayHold(before, hashes[i]);
                }
                if (isUnique && search.keepMatches(batch, suspects, chains, suspectCount) > 0) {
                    isUnique = false;
                }
            }
        }

        /** Returns what the slot held, which is probably {@code expected}. */
        private long insert(int address, long hash, long expected) {
            for (long before = expected; ; ) {
                store.setWord(address, linkWord, (int) before - 1L);
                long after = (before & FILTER_MASK) | filterBits(hash) | (address + 1L);
                long found = (long) WORDS.compareAndExchange(slots, (int) (hash >>> shift), before, after);
                if (found == before) {
                    return before;
                }
                before = found;
            }
        }
    }

    @Override
    SharedWork building() {
        return building;
    }

    @Override
    Finder newFinder() {
        idleLinkers.clear();
        KeyHasher hasher = new KeyHasher(keyColumns);
        Finder candidates = new Finder() {
            private long[] fetched = Scratch.NO_LONGS;

            @Override
            public int find(Batch keys, int[] rows, int[] heads) {
                long[] hashes = hasher.hash(keys, seed);
                fetched = fetchSlots(hashes, keys.rowCount(), fetched);
                return listCandidates(fetched, hashes, keys.rowCount(), rows, heads);
            }
        };
        ChainSearch search = new ChainSearch(this);
        Finder finder = isUnique
                ? (keys, rows, heads) -> search.keepMatches(keys, rows, heads, candidates.find(keys, rows, heads))
                : candidates;
        return sketch == null ? finder : behind(sketch.new Test(), finder);
    }

    /** A finder that asks another only about the rows that pass a test, for as long as those are few. */
    private static Finder behind(KeySketch.Test test, Finder finder) {
        return new Finder() {
            private final Selector selector = new Selector();
            private int[] possible = Scratch.NO_INTS;
            private int batchesUntilTrial;

            @Override
            public int find(Batch keys, int[] rows, int[] heads) {
                if (batchesUntilTrial > 0) {
                    batchesUntilTrial--;
                    return finder.find(keys, rows, heads);
                }
                possible = Scratch.atLeast(possible, keys.rowCount());
                int count = test.listPossible(keys.column(0), keys.rowCount(), possible);
                batchesUntilTrial = 2 * count > keys.rowCount() ? BATCHES_BETWEEN_TRIALS : 0;
                int found = finder.find(selector.select(keys, possible, count), rows, heads);
                for (int i = 0; i < found; i++) {
                    rows[i] = possible[rows[i]];
                }
                return found;
            }
        };
    }

    @Override
    Optional<Sieve> newSieve() {
        return Optional.ofNullable(sketch).map(keys -> keys.new Test());
    }

    /** The shorter the loop, the more of its cache misses overlap, so it does nothing else. */
    private long[] fetchSlots(long[] hashes, int count, long[] reusable) {
        long[] fetched = Scratch.atLeast(reusable, count);
        for (int row = 0; row < count; row++) {
            fetched[row] = slots[(int) (hashes[row] >>> shift)];
        }
        return fetched;
    }

    private static int listCandidates(long[] fetched, long[] hashes, int count, int[] rows, int[] heads) {
        int found = 0;
        for (int row = 0; row < count; row++) {
            rows[found] = row;
            heads[found] = (int) fetched[row] - 1;
            found += mayHold(fetched[row], hashes[row]);
        }
        return found;
    }

    @Override
    boolean isExact() {
        return isUnique;
    }

    @Override
    boolean isUnique() {
        return isUnique;
    }

    @Override
    void close() {
        memory.giveBack(slots);
        if (sketch != null) {
            memory.giveBack(sketch.words());
        }
    }
}
