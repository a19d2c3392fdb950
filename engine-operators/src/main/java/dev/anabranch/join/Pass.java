package dev.anabranch.join;

import dev.anabranch.vector.Batch;

/** One way through stored right rows for a batch of left rows. For one thread. */
interface Pass {
    void start(Batch left);

    boolean hasMore();

    /** Lists up to a batch of pairs, perhaps none. */
    void list();
}
