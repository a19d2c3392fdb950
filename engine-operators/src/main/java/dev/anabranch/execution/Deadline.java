package dev.anabranch.execution;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** When one query must have finished. Lanes and the reader look at the clock; a timer covers a query that is parked. */
final class Deadline {
    private final QueryRun query;
    private final @Nullable Duration allowed;
    private final long allowedNanos;
    private final long startNanos;
    private @Nullable Future<?> alarm;
    private boolean isDisarmed;

    Deadline(QueryRun query, @Nullable Duration allowed, long startNanos) {
        this.query = query;
        this.allowed = allowed;
        this.startNanos = startNanos;
        allowedNanos = allowed == null ? Long.MAX_VALUE : Math.max(-1, TimeUnit.NANOSECONDS.convert(allowed));
    }

    /** Negative once the deadline has passed. */
    long nanosLeft(long nowNanos) {
        return allowedNanos - Math.max(0, nowNanos - startNanos);
    }

    QueryException exceeded() {
        return new QueryException(ErrorCategory.DEADLINE_EXCEEDED, "the query ran past its deadline of " + allowed);
    }

    /** An engine without workers has no timer either. */
    synchronized void arm() {
        if (allowed != null && !isDisarmed && query.resources.workers().count() > 0) {
            long left = nanosLeft(query.resources.clock().getAsLong());
            alarm = query.resources.threads().after(Math.max(left, 1_000_000), this::ring);
        }
    }

    /** The engine's clock may be the host's own, and behind the timer's. */
    private void ring() {
        query.checkDeadline(query.resources.clock().getAsLong());
        if (!query.isStopping()) {
            arm();
        }
    }

    synchronized void disarm() {
        isDisarmed = true;
        if (alarm != null) {
            alarm.cancel(false);
        }
    }
}
