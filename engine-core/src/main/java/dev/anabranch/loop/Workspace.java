package dev.anabranch.loop;

import dev.anabranch.type.Type;
import dev.anabranch.vector.VectorBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * What a tree of evaluators shares: when to fuse, and buffers for intermediate results, lent in stack order so that a
 * CASE of thousands of arms needs only one arm's worth.
 */
final class Workspace {
    private final long fuseAfterRows;
    private final List<VectorBuffer> buffers = new ArrayList<>();
    private int lent;

    Workspace(long fuseAfterRows) {
        this.fuseAfterRows = fuseAfterRows;
    }

    long fuseAfterRows() {
        return fuseAfterRows;
    }

    VectorBuffer borrow(Type type) {
        if (lent == buffers.size()) {
            buffers.add(new VectorBuffer(type));
        }
        VectorBuffer buffer = buffers.get(lent++);
        buffer.clear(type);
        return buffer;
    }

    int mark() {
        return lent;
    }

    /** Takes back every buffer lent since the mark. */
    void release(int mark) {
        lent = mark;
    }
}
