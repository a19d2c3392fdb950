package dev.anabranch.key;

import dev.anabranch.type.Hashing;
import dev.anabranch.type.Ordering;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Form;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Vector;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Hashes the key columns of a batch, a column at a time. For one thread. */
public final class KeyHasher {
    private final int[] columns;
    private final PlainWords plain = new PlainWords();
    private long[] hashes = Scratch.NO_LONGS;
    private int[] positions = Scratch.NO_INTS;

    public KeyHasher(int[] columns) {
        this.columns = columns;
    }

    /** A hasher of the first columns of a batch. */
    public static KeyHasher ofLeading(int keyCount) {
        return new KeyHasher(IntStream.range(0, keyCount).toArray());
    }

    /** One hash per row, valid until the next call. Different seeds give independent hashes. */
    public long[] hash(Batch batch, long seed) {
        int count = batch.rowCount();
        hashes = Scratch.atLeast(hashes, count);
        Arrays.fill(hashes, 0, count, seed);
        for (int column : columns) {
            Vector key = batch.column(column);
            Form form = key.storage().form();
            if (form == Form.BYTES && !key.mayHaveNulls()) {
                positions = key.positions(null, 0, count, positions);
                foldBytes(hashes, key.bytes(), key.storage().offsets(), positions, count);
            } else if (form == Form.BYTES || form == Form.INT128) {
                for (int row = 0; row < count; row++) {
                    hashes[row] = fold(hashes[row], key, row);
                }
            } else {
                long[] words = plain.read(key, null, 0, count);
                for (int row = 0, end = key.type().isDouble() ? count : 0; row < end; row++) {
                    words[row] = Ordering.rankOfBits(words[row]);
                }
                if (key.mayHaveNulls()) {
                    foldWordsOrNulls(hashes, words, plain.nullMasks(), count);
                } else {
                    foldWords(hashes, words, count);
                }
            }
        }

        return hashes;
    }

    private static void foldWords(long[] hashes, long[] words, int count) {
        for (int row = 0; row < count; row++) {
            hashes[row] = Hashing.ofWord(hashes[row], words[row]);
        }
    }

    private static void foldWordsOrNulls(long[] hashes, long[] words, long[] nullMasks, int count) {
        for (int row = 0; row < count; row++) {
            hashes[row] = Hashing.ofWordOrNull(hashes[row], words[row], nullMasks[row]);
        }
    }

    private static void foldBytes(long[] hashes, byte[] bytes, int[] offsets, int[] positions, int count) {
        for (int row = 0; row < count; row++) {
            hashes[row] = Hashing.ofBytes(hashes[row], bytes, offsets[positions[row]], offsets[positions[row] + 1]);
        }
    }

    private static long fold(long hash, Vector key, int row) {
        if (key.isNull(row)) {
            return Hashing.ofNull(hash);
        } else if (key.type().isBytes()) {
            return Hashing.ofBytes(hash, key.bytes(), key.start(row), key.end(row));
        }
        return Hashing.ofWide(hash, key.getHigh(row), key.getLong(row));
    }
}
