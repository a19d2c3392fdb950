package dev.anabranch.profile;

import java.time.Duration;
import java.util.List;

/**
 * Decides whether a delay is worth a finding. A lane's time includes pauses of the JVM and the first use of new code,
 * so a short delay counts only with many rows behind it.
 *
 * @param span the busiest lanes' times added up: about how long the query would take with a worker for every lane
 */
record Stakes(Duration span) {
    static final Duration LEAST = Duration.ofMillis(10);
    private static final Duration BEYOND_DOUBT = Duration.ofSeconds(1);
    private static final long MANY_ROWS = 100_000;

    static Stakes of(List<Pipeline> pipelines) {
        return new Stakes(Pipeline.sum(
                pipelines.stream().map(pipeline -> pipeline.busiestLane().busy())));
    }

    boolean matter(Duration delay, long rows, double leastShare) {
        return delay.compareTo(rows >= MANY_ROWS ? LEAST : BEYOND_DOUBT) >= 0
                && Wording.share(delay, span) >= leastShare;
    }
}
