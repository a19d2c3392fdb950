package dev.anabranch.execution;

import java.util.concurrent.CompletableFuture;
import dev.anabranch.error.ErrorCategory;
import java.util.LinkedHashSet;
import dev.anabranch.error.QueryException;
import java.util.Set;
/**
 * The limit on running queries, and the queue of those that wait for a place, first come first served. A query runs
 * until its last lane has ended. Thread-safe.
 */
public final class Admission {
    private static final CompletableFuture<Boolean> AT_ONCE = CompletableFuture.completedFuture(true);

    private final int mostRunning;
    private final int mostQueued;
    private final Set<CompletableFuture<Boolean>> queued = new LinkedHashSet<>();
    private int running;

    public Admission(int mostRunning, int mostQueued) {
        this.mostRunning = mostRunning;
        this.mostQueued = mostQueued;
    }

    /** Gives a ticket, which completes when the query may run. A small query is let in even past the limit. */
    synchronized CompletableFuture<Boolean> enter(boolean isSmall) {
        if (isSmall || (running < mostRunning && queued.isEmpty())) {
            running++;
            return AT_ONCE;
        } else if (queued.size() >= mostQueued) {
            throw new QueryException(
                    ErrorCategory.OVERLOADED,
                    "the engine admits " + mostRunning + " running and " + mostQueued
                            + " queued queries, and has that many; try again later, or close queries that are no longer read");
        }
        CompletableFuture<Boolean> ticket = new CompletableFuture<>();
        queued.add(ticket);
        return ticket;
    }

    /** Gives up a place, among the running or in the queue. */
    void leave(CompletableFuture<Boolean> ticket) {
        CompletableFuture<Boolean> next;
        synchronized (this) {
            if (queued.remove(ticket) || --running >= mostRunning || queued.isEmpty()) {
                return;
            }
            next = queued.iterator().next();
            queued.remove(next);
            running++;
        }
        next.complete(true);
    }
}
