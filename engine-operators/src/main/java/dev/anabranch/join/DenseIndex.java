package dev.anabranch.join;

import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.operator.SharedWork;
import dev.anabranch.store.RowStore;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Vector;
import java.util.List;

/**
 * An index of integer keys from a narrow range: a bitmap says whether a key is present, and its rank among the present
 * keys says where its chain starts. Each word holds 32 bits of the bitmap under the rank of its first bit, so a key
 * that is absent costs one read of a small array and no branch.
 */
final class DenseIndex extends JoinIndex {
    private static final int KEYS_PER_WORD = 32;
    private static final int WORD_SHIFT = 5;
    private static final long MAX_RANGE = 1 << 27;
    private static final long MAX_RANGE_PER_ROW = 256;

    private final long min;
    private final long range;
    private final long[] bitmap;
    private final long[] heads;
    private final SharedWork building;
    private boolean unique;

    DenseIndex(RowStore store, MemoryAccount memory, long min, long max) {
        super(store, memory);
        this.min = min;
        range = max - min + 1;
        bitmap = takeWords(range / KEYS_PER_WORD + 1);
        heads = takeWords(Math.min(range, store.rowCount()));
        building = new SharedWork(
                List.of(eachPage(this::mark), new SharedWork.Phase(1, task -> rank()), eachPage(this::link)));
    }

    static boolean suits(long min, long max, long rowCount) {
        long span = max - min;
        return min <= max && span >= 0 && span < Math.min(MAX_RANGE, MAX_RANGE_PER_ROW * rowCount);
    }

    private int offsetOfRow(int address) {
        return (int) (store.word(address, store.layout().word(0)) - min);
    }

    /** Neighbouring keys often share a word, which is then written once. */
    private void mark(int[] addresses, int count) {
        int word = 0;
        long bits = 0;
        for (int i = 0; i < count; i++) {
            int offset = offsetOfRow(addresses[i]);
            if (offset >>> WORD_SHIFT != word) {
                setBits(word, bits);
                word = offset >>> WORD_SHIFT;
                bits = 0;
            }
            bits |= 1L << (offset % KEYS_PER_WORD);
        }
        setBits(word, bits);
    }

    private void setBits(int word, long bits) {
        if ((bitmap[word] & bits) != bits) {
            long unused = (long) WORDS.getAndBitwiseOr(bitmap, word, bits);
        }
    }

    private void rank() {
        long keys = 0;
        for (int word = 0; word <= range / KEYS_PER_WORD; word++) {
            long bits = bitmap[word];
            bitmap[word] = (keys << Integer.SIZE) | bits;
            keys += Long.bitCount(bits);
        }
        unique = keys == store.rowCount();
    }

    private int rankOf(int offset) {
        long word = bitmap[offset >>> WORD_SHIFT];
        return (int) (word >>> Integer.SIZE) + Integer.bitCount((int) word & ((1 << offset) - 1));
    }

    /** A head is stored plus one, so that a fresh array says "none". */
    private void link(int[] addresses, int count) {
        for (int i = 0; i < count; i++) {
            int address = addresses[i];
            int rank = rankOf(offsetOfRow(address));
            if (unique) {
                heads[rank] = address + 1L;
            } else {
                store.setWord(address, linkWord, (long) WORDS.getAndSet(heads, rank, address + 1L) - 1);
            }
        }
    }

    @Override
    SharedWork building() {
        return building;
    }

    @Override
    Lookup newLookup() {
        return new Lookup() {
            private long[] words = Scratch.NO_LONGS;

            @Override
            public int find(Batch keys, int[] rows, int[] chains) {
                Vector key = keys.column(0);
                words = Scratch.atLeast(words, keys.rowCount());
                key.readLongs(keys.rowCount(), words);
                int found = listPresent(words, keys.rowCount(), rows);
                found = key.mayHaveNulls() ? HashBuild.dropNulls(key, rows, found) : found;
                for (int i = 0; i < found; i++) {
                    chains[i] = (int) heads[rankOf((int) (words[rows[i]] - min))] - 1;
                }
                return found;
            }
        };
    }

    private int listPresent(long[] keys, int count, int[] rows) {
        int found = 0;
        for (int row = 0; row < count; row++) {
            long offset = keys[row] - min;
            int inRange = (int) (((offset - range) & ~offset) >> 63);
            int safe = (int) offset & inRange;
            rows[found] = row;
            found += ((int) bitmap[safe >>> WORD_SHIFT] >>> safe) & inRange & 1;
        }
        return found;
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
        memory.giveBack(bitmap);
        memory.giveBack(heads);
    }
}
