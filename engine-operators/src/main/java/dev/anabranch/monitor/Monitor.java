package dev.anabranch.monitor;

import dev.anabranch.profile.QueryProfile;
import dev.anabranch.profile.QuerySummary;
import dev.anabranch.profile.Waits;
import java.util.List;
import java.util.Optional;

/** What an engine is doing and has lately done. Each call gives an immutable snapshot, from any thread. */
public interface Monitor {
    /** The queries that have not ended, oldest first. Those that are queued for admission are among them. */
    List<QuerySummary> runningQueries();

    /** The last queries to end, in that order; as many as {@code Engine.Builder.recentQueries} says. */
    List<QuerySummary> recentQueries();

    /** The profile of a query that has not ended. */
    Optional<QueryProfile> profileOf(long queryId);

    /** The lanes that are not running now, by query, pipeline and number. */
    List<WaitingLane> waitingLanes();

    /** The waits of all queries since the engine was built, with those that are still going on. */
    Waits totalWaits();

    /** The last run of each plan that the host still holds, for the 1,000 plans that were started most recently. */
    List<PlanSummary> plans();
}
