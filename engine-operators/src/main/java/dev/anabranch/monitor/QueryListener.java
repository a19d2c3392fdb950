package dev.anabranch.monitor;

import dev.anabranch.profile.QueryProfile;
import dev.anabranch.profile.QuerySummary;
import java.util.function.Supplier;

/**
 * Told of an engine's queries, on whichever thread moves them on, so it must be thread-safe and quick, and must not wait
 * for a query. What it throws is logged and harms no query. One query's events come in the order of these methods.
 */
public interface QueryListener {
    /** Called by the thread that starts the query, before it is admitted or refused. */
    default void queryStarted(QuerySummary query) {}

    /** Called once for each exchange that has spilled, when its producers have ended. */
    default void exchangeSpilled(ExchangeSpill spill) {}

    /** Called when the query's last lane has closed, before its reader learns of that. The profile is made if asked for. */
    default void queryEnded(QuerySummary query, Supplier<QueryProfile> profile) {}
}
