package dev.anabranch.vector;

import dev.anabranch.type.Type;
import java.util.Objects;

/**
 * Values that vectors refer to by code. A dictionary never changes, so the engine may remember what it worked out for
 * each entry for as long as it meets the same instance. Entries may repeat and may be NULL.
 */
public final class Dictionary {
    private final Vector entries;
    private final int size;
    private volatile boolean isKnownToBeSound;

    /** The first {@code size} values of the storage, which must never change afterwards. */
    public Dictionary(Type type, Storage entries, int size) {
        Objects.checkFromIndexSize(0, size, entries.length());
        this.entries = Vector.of(type, entries);
        this.size = size;
    }

    public Vector entries() {
        return entries;
    }

    boolean hasSoundOffsets() {
        if (!isKnownToBeSound) {
            isKnownToBeSound = Flaws.offsetsRise(entries.storage(), 0, size);
        }
        return isKnownToBeSound;
    }

    public int size() {
        return size;
    }
}
