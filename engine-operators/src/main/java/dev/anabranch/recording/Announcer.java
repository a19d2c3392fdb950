package dev.anabranch.recording;

import dev.anabranch.monitor.ExchangeSpill;
import dev.anabranch.monitor.QueryListener;
import dev.anabranch.profile.QueryProfile;
import dev.anabranch.profile.QuerySummary;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import jdk.jfr.FlightRecorder;
import org.slf4j.LoggerFactory;

/** Tells the host's listeners, Java Flight Recorder and the log of slow queries what queries do. Thread-safe. */
public final class Announcer {
    /** A runtime image may leave the module out. */
    private static final boolean HAS_FLIGHT_RECORDER = ModuleLayer.boot()
            .findModule("jdk.jfr")
            .filter(Announcer.class.getModule()::canRead)
            .isPresent();

    private final List<QueryListener> listeners;
    private final Duration slow;

    public Announcer(List<QueryListener> listeners, Duration slow) {
        this.listeners = List.copyOf(listeners);
        this.slow = slow;
    }

    /** Asking this loads one small class. An event's class would load hundreds, so none is touched until it holds. */
    private static boolean isRecorded() {
        return HAS_FLIGHT_RECORDER && FlightRecorder.isInitialized();
    }

    private boolean isHeard() {
        return !listeners.isEmpty() || isRecorded();
    }

    void queryStarted(Supplier<QuerySummary> query) {
        if (isHeard()) {
            QuerySummary summary = query.get();
            announce(listener -> listener.queryStarted(summary));
        }
    }

    void exchangeSpilled(ExchangeSpill spill) {
        announce(listener -> listener.exchangeSpilled(spill));
    }

    void queryEnded(QuerySummary query, Supplier<QueryProfile> profile) {
        if (query.elapsed().compareTo(slow) >= 0) {
            LoggerFactory.getLogger("dev.anabranch.SlowQueries").warn("slow {}", query);
        }
        if (isHeard()) {
            announce(listener -> listener.queryEnded(query, profile));
        }
    }

    private void announce(Consumer<QueryListener> event) {
        if (isRecorded()) {
            tell(FlightEvents.LISTENER, event);
        }
        listeners.forEach(listener -> tell(listener, event));
    }

    private static void tell(QueryListener listener, Consumer<QueryListener> event) {
        try {
            event.accept(listener);
        } catch (Throwable thrown) {
            HostFaults.warn("the listener " + listener.getClass().getName(), thrown);
        }
    }
}
