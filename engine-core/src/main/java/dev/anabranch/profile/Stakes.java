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
    static Stakes of(List<Pipeline> pipelines) {
        return new Stakes(Pipeline.sum(
                pipelines.stream().map(pipeline -> pipeline.busiestLane().busy())));
    }

    boolean matter(Duration delay, long rows, double leastShare) {
        Duration least = Duration.ofMillis(rows >= 1_000_000 ? 3 : rows >= 100_000 ? 10 : 1_000);
        return delay.compareTo(least) >= 0 && Wording.share(delay, span) >= leastShare;
    }
}
