package dev.anabranch.join;

import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;
import java.util.Arrays;

/** Copies integer keys to plain words, on which hashing and comparing are fastest. For one thread. */
final class PlainKeys {
    private final int[] strictKeys;
    private final long[][] words;

    PlainKeys(JoinSpec spec) {
        strictKeys = spec.strictKeys();
        words = new long[spec.keys().size()][0];
    }

    /** The same keys, valid until the next call. All of them must be able to match. */
    Batch of(Batch keys) {
        Vector[] columns = new Vector[words.length];
        Arrays.setAll(columns, keys::column);
        for (int i : strictKeys) {
            Vector key = columns[i];
            if (key.type().isOneInteger() && (key.mayHaveNulls() || !key.isFlat())) {
                words[i] = Scratch.atLeast(words[i], keys.rowCount());
                key.readLongs(keys.rowCount(), words[i]);
                columns[i] = Vector.of(key.type(), Storage.of(words[i]));
            }
        }
        return Batch.of(keys.rowCount(), columns);
    }
}
