package dev.anabranch.join;

import dev.anabranch.key.Sieve;
import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.operator.SharedWork;
import dev.anabranch.store.RowStore;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import java.util.List;
import java.util.Optional;
import org.agrona.BitUtil;

/** An index of integer keys from a narrow range: a key's rank among those present says where its chain starts. */
final class DenseIndex extends JoinIndex {
    private static final long MAX_RANGE = 1 << 27;
    private static final long MAX_RANGE_PER_ROW = 256;

    private final KeyBitmap present;

    /** Each head is stored plus one, so that a fresh array says "none". */
    private final long[] heads;

    private final SharedWork building;
    private boolean unique;

    DenseIndex(RowStore store, MemoryAccount memory, long min, long max) {
        super(store, memory);
        long range = max - min + 1;
        present = new KeyBitmap(min, range, takeWords(KeyBitmap.wordsFor(range)));
        heads = takeWords(Math.min(range, store.rowCount()));
        building = new SharedWork(List.of(
                eachPage((addresses, count) -> present.add(keysAt(addresses, count), count)),
                new SharedWork.Phase(1, task -> unique = present.rank() == store.rowCount()),
                eachPage(this::link)));
    }

    static boolean suits(long min, long max, long rowCount, long mostBitmapBytes) {
        long span = max - min;
        return min <= max
                && span >= 0
                && span < Math.min(MAX_RANGE, MAX_RANGE_PER_ROW * rowCount)
                && (long) Long.BYTES * BitUtil.findNextPositivePowerOfTwo(KeyBitmap.wordsFor(span + 1))
                        <= mostBitmapBytes;
    }

    private void link(int[] addresses, int count) {
        long[] keys = keysAt(addresses, count);
        for (int i = 0; i < count; i++) {
            int rank = present.rankOf(keys[i]);
            if (unique) {
                heads[rank] = addresses[i] + 1L;
            } else {
                store.setWord(addresses[i], linkWord, (long) WORDS.getAndSet(heads, rank, addresses[i] + 1L) - 1);
            }
        }
    }

    @Override
    SharedWork building() {
        return building;
    }

    @Override
    Optional<Sieve> newSieve() {
        return Optional.of(present.newSieve());
    }

    @Override
    Finder newFinder() {
        return new Finder() {
            private long[] words = Scratch.NO_LONGS;

            @Override
            public int find(Batch keys, int[] rows, int[] chains) {
                words = Scratch.atLeast(words, keys.rowCount());
                keys.column(0).readLongs(keys.rowCount(), words);
                int found = present.listPresent(words, keys.rowCount(), rows);

                for (int i = 0; i < found; i++) {
                    chains[i] = present.rankOf(words[rows[i]]);
                }
                // Fetching in a loop of its own lets more cache misses overlap.
                for (int i = 0; i < found; i++) {
                    chains[i] = (int) heads[chains[i]] - 1;
                }
                return found;
            }
        };
    }

    @Override
    boolean isExact() {
        return true;
    }

    @Override
    boolean isUnique() {
        return unique;
    }

    @Override
    void close() {
        memory.giveBack(present.words());
        memory.giveBack(heads);
    }
}
