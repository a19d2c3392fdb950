package dev.anabranch.exchanges;

import dev.anabranch.Engine;
import dev.anabranch.Query;
import dev.anabranch.profile.ExchangeProfile;
import dev.anabranch.support.CheckedEngine;
import java.util.List;
import java.util.concurrent.Semaphore;

/** Lets a test wait, without sleeping, until every worker of its engine has run out of lanes. */
final class IdleWatch {
    private final Semaphore idleEvents = new Semaphore(0);
    private final int workers;

    IdleWatch(int workers) {
        this.workers = workers;
    }

    CheckedEngine newEngine() {
        return new CheckedEngine(Engine.builder().workers(workers).whenIdle(() -> {
            idleEvents.release();
            return false;
        }));
    }

    /** Returns once no lane of the query can go on. */
    void awaitParked(Query query) {
        List<String> before = List.of();
        long packetsBefore = -1;
        while (true) {
            idleEvents.drainPermits();
            List<String> waits = query.describeWaits();
            long packets = KeyedRows.total(query.profile(), ExchangeProfile::packets);
            if (waits.stream().anyMatch(line -> line.endsWith("is not parked"))) {
                idleEvents.acquireUninterruptibly();
            } else if (waits.equals(before) && packets == packetsBefore) {
                // The lanes are looked at one after another, so only a second look shows that none moved meanwhile.
                return;
            }
            before = waits;
            packetsBefore = packets;
        }
    }
}
