package dev.anabranch.channel;

import dev.anabranch.type.Schema;
import dev.anabranch.vector.BatchBuffer;

/** A page of rows in typed arrays, so that its consumer reads it with no decoding. One lane owns it at a time. */
final class Packet implements Parcel {
    final BatchBuffer rows;

    /** The memory reserved for it. */
    long reservedBytes;

    /** What it took from the overflow allowance. */
    long allowanceBytes;

    private long split;
    private boolean endsSplit;

    Packet(Schema schema) {
        rows = new BatchBuffer(schema);
    }

    void label(long newSplit, boolean ends) {
        split = newSplit;
        endsSplit = ends;
    }

    @Override
    public long split() {
        return split;
    }

    @Override
    public boolean endsSplit() {
        return endsSplit;
    }
}
