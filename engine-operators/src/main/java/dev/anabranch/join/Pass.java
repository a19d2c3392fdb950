package dev.anabranch.join;

import dev.anabranch.vector.Batch;

/** One way through stored right rows for a batch of left rows. For one thread. */
interface Pass {
    void start(Batch left);

    boolean hasMore();

    /** Lists up to a batch of pairs, perhaps none. */
    void list();

    /** See {@link JoinMethod#cut}. Only a pass that lists pairs in the order of the left rows can give any up. */
    default int cut() {
        return 0;
    }
}
