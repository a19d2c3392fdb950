package dev.anabranch.recording;

import dev.anabranch.monitor.PlanSummary;
import dev.anabranch.planner.NumberedNode;
import dev.anabranch.profile.QuerySummary;
import java.lang.ref.WeakReference;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The last run of the plans that were started most recently. It keeps no plan, and so no table, alive. Thread-safe. */
final class PlanHistory {
    static final int MOST_PLANS = 1000;

    /** One plan, which is its own key: entries are equal if they refer to the very same plan. */
    static final class Entry extends WeakReference<NumberedNode> {
        final long id;
        private final int hash;
        private long runs;
        private @Nullable QuerySummary last;

        private Entry(NumberedNode plan, long id) {
            super(plan);
            this.id = id;
            hash = System.identityHashCode(plan);
        }

        synchronized void ran(QuerySummary query) {
            runs++;
            last = query;
        }

        private Optional<PlanSummary> summary() {
            return Optional.ofNullable(get()).map(NumberedNode::explain).flatMap(this::summary);
        }

        private synchronized Optional<PlanSummary> summary(String explanation) {
            return Optional.ofNullable(last).map(query -> new PlanSummary(id, explanation, runs, query));
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return this == other || (other instanceof Entry entry && !refersTo(null) && refersTo(entry.get()));
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    /** Least recently started first. */
    private final Map<Entry, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);

    private long lastId;

    synchronized Entry entryFor(NumberedNode plan) {
        Entry fresh = new Entry(plan, lastId + 1);
        Entry known = entries.putIfAbsent(fresh, fresh);
        if (known != null) {
            return known;
        }
        lastId++;
        if (entries.size() > MOST_PLANS) {
            entries.remove(entries.keySet().iterator().next());
        }
        return fresh;
    }

    List<PlanSummary> summaries() {
        List<Entry> all;
        synchronized (this) {
            all = List.copyOf(entries.keySet());
        }
        return all.stream()
                .sorted(Comparator.comparingLong(entry -> entry.id))
                .flatMap(entry -> entry.summary().stream())
                .toList();
    }
}
