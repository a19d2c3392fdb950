package dev.anabranch.recording;

import dev.anabranch.monitor.ExchangeSpill;
import dev.anabranch.monitor.QueryListener;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.profile.QuerySummary;
import java.util.function.Supplier;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;

/** Passes events on to Java Flight Recorder. The host's label is the only text of the host's in them. */
final class FlightEvents implements QueryListener {
    static final QueryListener LISTENER = new FlightEvents();

    private FlightEvents() {}

    @Override
    public void queryStarted(QuerySummary query) {
        Start event = new Start();
        event.planId = query.planId();
        event.commitFor(query.id(), query.label());
    }

    @Override
    public void exchangeSpilled(ExchangeSpill spill) {
        Spill event = new Spill();
        event.nodeId = spill.nodeId();
        event.pages = spill.pages();
        event.deadlocks = spill.deadlocks();
        event.commitFor(spill.queryId(), spill.label());
    }

    @Override
    public void queryEnded(QuerySummary query, Supplier<QueryProfile> profile) {
        End event = new End();
        event.state = query.state().name();
        event.failure = query.failure().orElse("");
        event.elapsed = query.elapsed().toNanos();
        event.busy = query.busy().toNanos();
        event.rows = query.rows();
        event.lanes = query.lanes();
        event.cpuWaits = query.cpuWaits();
        event.cpuWaitTime = query.cpuWaitTime().toNanos();
        event.peakMemory = query.peakMemoryBytes();
        event.spilledPages = query.spilledPages();
        event.commitFor(query.id(), query.label());
    }

    @Category("Anabranch")
    @StackTrace(false)
    abstract static class QueryEvent extends Event {
        long queryId;
        String label = "";

        final void commitFor(long id, String hostLabel) {
            queryId = id;
            label = hostLabel;
            commit();
        }
    }

    @Name("dev.anabranch.QueryStart")
    @Label("Query Start")
    static final class Start extends QueryEvent {
        long planId;
    }

    @Name("dev.anabranch.ExchangeSpill")
    @Label("Exchange Spill")
    static final class Spill extends QueryEvent {
        int nodeId;
        long pages;
        long deadlocks;
    }

    @Name("dev.anabranch.QueryEnd")
    @Label("Query End")
    static final class End extends QueryEvent {
        String state = "";
        String failure = "";

        @Timespan
        long elapsed;

        @Timespan
        long busy;

        long rows;
        int lanes;
        long cpuWaits;

        @Timespan
        long cpuWaitTime;

        @DataAmount
        long peakMemory;

        long spilledPages;
    }
}
