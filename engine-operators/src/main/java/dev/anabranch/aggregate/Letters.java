package dev.anabranch.aggregate;

import dev.anabranch.type.Type;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Sees a text key as small integers for as long as each value is a single byte, as flags and codes often are. */
final class Letters {
    private int[] positions = Scratch.NO_INTS;
    private byte[] letters = {};
    private boolean hasSeenOthers;

    /** The byte of each row, valid until the next call; null once there has been any other value. */
    @Nullable
    Vector of(Vector key, int rows) {
        if (hasSeenOthers || key.mayHaveNulls()) {
            return null;
        }
        positions = key.positions(null, 0, rows, positions);
        letters = letters.length < rows ? new byte[positions.length] : letters;
        hasSeenOthers = !copy(key.bytes(), key.storage().offsets(), positions, rows, letters);
        return hasSeenOthers ? null : Vector.of(Type.INT, Storage.of(letters));
    }

    private static boolean copy(byte[] bytes, int[] offsets, int[] positions, int rows, byte[] letters) {
        for (int row = 0; row < rows; row++) {
            int start = offsets[positions[row]];
            if (offsets[positions[row] + 1] != start + 1) {
                return false;
            }
            letters[row] = bytes[start];
        }
        return true;
    }
}
