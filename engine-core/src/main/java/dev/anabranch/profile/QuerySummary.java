package dev.anabranch.profile;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * A query's totals. Apart from the host's label it holds no name, literal or value, so it is safe to log.
 *
 * @param id counts the engine's queries from 1
 * @param planId the same for every run of one {@code Plan} object, while the engine remembers it
 * @param failure the error's category, or the class of what the host's code threw; empty unless it failed or was cancelled
 * @param progress from 0 to 1; empty if it cannot be told
 * @param rows the rows of the result so far, which the reader may not have taken yet
 * @param lanes the most lanes that one of its pipelines had
 * @param busy its lanes' time on workers
 * @param cpuWaits how often it could have run, but other queries had every worker
 * @param spilledPages the pages written to disk, {@code worktablePages} included
 */
public record QuerySummary(
        long id,
        long planId,
        String label,
        QueryProfile.State state,
        Optional<String> failure,
        Instant started,
        Duration elapsed,
        OptionalDouble progress,
        long rows,
        int lanes,
        Duration busy,
        long cpuWaits,
        Duration cpuWaitTime,
        long peakMemoryBytes,
        long spilledPages,
        long worktablePages,
        Waits waits) {

    /** One line, without the figures that are zero. */
    @Override
    public String toString() {
        return Wording.oneLine(ProfileText.title(this) + " " + ProfileText.totals(this));
    }
}
