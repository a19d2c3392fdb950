package dev.anabranch.channel;

import dev.anabranch.key.Buckets;
import dev.anabranch.key.KeyHasher;
import dev.anabranch.vector.Batch;

/** Sends rows with equal keys to the same outlet. */
final class HashRouter implements Router {
    private final KeyHasher hasher;
    private final long seed;
    private final Buckets buckets;

    HashRouter(int[] columns, long seed, int outletCount) {
        this.seed = seed;
        hasher = new KeyHasher(columns);
        buckets = new Buckets(outletCount);
    }

    @Override
    public void route(Batch batch, Outlet[] outlets) {
        buckets.fillByHash(hasher.hash(batch, seed), batch.rowCount());
        Router.assign(buckets, outlets);
    }
}
