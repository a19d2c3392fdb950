package dev.anabranch.execution;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * The limit on running queries, and the queue of those that wait for a place, first come first served. A query runs
 * until its last lane has ended. Those that pass the limit take no place, or a stream of them could keep the queue
 * waiting for ever. Thread-safe.
 */
public final class Admission {
    /** One query's place, among the running or in the queue. */
    static final class Ticket {
        final CompletableFuture<Boolean> admitted = new CompletableFuture<>();
    }

    private final int mostRunning;
    private final int mostQueued;
    private final Set<Ticket> queued = new LinkedHashSet<>();
    private int running;

    public Admission(int mostRunning, int mostQueued) {
        this.mostRunning = mostRunning;
        this.mostQueued = mostQueued;
    }

    synchronized Ticket enter() {
        Ticket ticket = new Ticket();
        if (running < mostRunning) {
            running++;
            ticket.admitted.complete(true);
            return ticket;
        } else if (queued.size() >= mostQueued) {
            throw new QueryException(
                    ErrorCategory.OVERLOADED,
                    "the engine admits " + mostRunning + " running and " + mostQueued
                            + " queued queries, and has that many; try again later, or close queries that are no longer read");
        }
        queued.add(ticket);
        return ticket;
    }

    void leave(Ticket ticket) {
        Ticket next;
        synchronized (this) {
            if (queued.remove(ticket)) {
                return;
            } else if (queued.isEmpty()) {
                running--;
                return;
            }
            next = queued.iterator().next();
            queued.remove(next);
        }
        next.admitted.complete(true);
    }
}
