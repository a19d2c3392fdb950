package dev.anabranch.recording;

import dev.anabranch.monitor.Monitor;
import dev.anabranch.monitor.PlanSummary;
import dev.anabranch.monitor.WaitingLane;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.profile.QuerySummary;
import dev.anabranch.profile.Waits;
import dev.anabranch.spill.SpillSpace;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** One engine's running and recent queries. Views copy a list under its lock and do the rest outside. Thread-safe. */
public final class EngineMonitor implements Monitor {
    final LongSupplier clock;
    final SpillSpace space;
    final Announcer announcer;
    final PlanHistory plans = new PlanHistory();
    private final int mostRecent;
    private final AtomicLong lastQueryId = new AtomicLong();

    // Guarded by this object's lock.
    private final Map<Long, QueryRecorder> running = new TreeMap<>();
    private final Deque<QuerySummary> recent = new ArrayDeque<>();
    private final Waits.Tally waitsOfEnded = new Waits.Tally();

    public EngineMonitor(LongSupplier clock, SpillSpace space, int mostRecent, Announcer announcer) {
        this.clock = clock;
        this.space = space;
        this.mostRecent = mostRecent;
        this.announcer = announcer;
    }

    long nextQueryId() {
        return lastQueryId.incrementAndGet();
    }

    void started(QueryRecorder query) {
        synchronized (this) {
            running.put(query.id(), query);
        }
        announcer.queryStarted(() -> query.summarise(OptionalDouble.empty()));
    }

    void ended(QueryRecorder query, QuerySummary summary) {
        synchronized (this) {
            running.remove(query.id());
            waitsOfEnded.add(summary.waits());
            recent.add(summary);
            if (recent.size() > mostRecent) {
                recent.remove();
            }
        }
        announcer.queryEnded(summary, query::profile);
    }

    private synchronized List<QueryRecorder> running() {
        return List.copyOf(running.values());
    }

    @Override
    public List<QuerySummary> runningQueries() {
        return running().stream().map(QueryRecorder::summary).toList();
    }

    @Override
    public synchronized List<QuerySummary> recentQueries() {
        return List.copyOf(recent);
    }

    @Override
    public Optional<QueryProfile> profileOf(long queryId) {
        return running().stream()
                .filter(query -> query.id() == queryId)
                .findAny()
                .map(QueryRecorder::profile);
    }

    @Override
    public List<WaitingLane> waitingLanes() {
        return running().stream()
                .flatMap(query -> query.waitingLanes().stream())
                .toList();
    }

    @Override
    public Waits totalWaits() {
        Waits.Tally total = new Waits.Tally();
        List<QueryRecorder> queries;
        synchronized (this) {
            total.add(waitsOfEnded);
            queries = running();
        }
        queries.forEach(
                query -> total.add(query.summarise(OptionalDouble.empty()).waits()));
        return total.toWaits();
    }

    @Override
    public List<PlanSummary> plans() {
        return plans.summaries();
    }
}
