package dev.anabranch.schedule;

import java.util.function.LongSupplier;

/** The spells in which a query has lanes in the queue and none on a worker. Guarded by the scheduler's lock. */
final class CpuWaits {
    int queuedLanes;
    int runningLanes;
    private boolean isWaiting;
    private boolean expectsWorker;
    private long sinceNanos;
    private long count;
    private long nanos;

    /** Whether a spell would begin now, if no worker were about to take a lane of the query. */
    boolean isLeftOut() {
        return !isWaiting && !expectsWorker && queuedLanes > 0 && runningLanes == 0;
    }

    /** Says that an idle worker is being woken for the query. The time that it takes to come is no other query's doing. */
    void expectWorker() {
        expectsWorker = runningLanes == 0;
    }

    void begin(long nowNanos) {
        isWaiting = true;
        sinceNanos = nowNanos;
        count++;
    }

    void end(long nowNanos) {
        expectsWorker = false;
        if (isWaiting) {
            isWaiting = false;
            nanos += Math.max(0, nowNanos - sinceNanos);
        }
    }

    long count() {
        return count;
    }

    long nanos(LongSupplier clock) {
        return nanos + (isWaiting ? Math.max(0, clock.getAsLong() - sinceNanos) : 0);
    }
}
