package dev.anabranch.channel;

import dev.anabranch.key.Buckets;
import dev.anabranch.vector.Batch;

/** Shares out the rows of a batch among a producer's outlets. For one thread. */
interface Router {
    /** Gives every row to every outlet. That is broadcast, and with a single outlet any routing that deals packets. */
    Router ALL_ROWS = (batch, outlets) -> {
        for (Outlet outlet : outlets) {
            outlet.assign(null, 0, batch.rowCount());
        }
    };

    void route(Batch batch, Outlet[] outlets);

    /** Gives each outlet the bucket of its number. */
    static void assign(Buckets buckets, Outlet[] outlets) {
        for (int i = 0; i < outlets.length; i++) {
            // A run of one key fills whole batches, which are copied faster without a list.
            boolean hasAll = buckets.start(i) == 0 && buckets.end(i) == buckets.rowCount();
            outlets[i].assign(hasAll ? null : buckets.rows(), buckets.start(i), buckets.end(i));
        }
    }
}
