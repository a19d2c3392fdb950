package dev.anabranch.profile;

import dev.anabranch.operator.WaitReason;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * When one lane ran and when it waited. The query's time is cut into equal intervals, the same for all its lanes, and
 * each says what share of it went to what.
 */
public final class Timeline {
    private final Duration interval;
    private final float[] running;
    private final Map<WaitReason, float[]> waiting = new EnumMap<>(WaitReason.class);

    /** All arrays have a share for each interval. A reason that is missing has none. */
    public Timeline(Duration interval, float[] running, Map<WaitReason, float[]> waiting) {
        this.interval = interval;
        this.running = running.clone();
        waiting.forEach((reason, shares) -> this.waiting.put(reason, shares.clone()));
    }

    /** The length of an interval. The first begins with the query. */
    public Duration interval() {
        return interval;
    }

    public int intervals() {
        return running.length;
    }

    /** The share of an interval, from 0 to 1, in which the lane ran. */
    public double running(int index) {
        return running[index];
    }

    public double waiting(WaitReason reason, int index) {
        float[] shares = waiting.get(reason);
        return shares == null ? 0 : shares[index];
    }

    /** The reasons that it waited for. */
    public Set<WaitReason> reasons() {
        return Collections.unmodifiableSet(waiting.keySet());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Timeline timeline
                && interval.equals(timeline.interval)
                && Arrays.equals(running, timeline.running)
                && reasons().equals(timeline.reasons())
                && reasons().stream()
                        .allMatch(reason -> Arrays.equals(waiting.get(reason), timeline.waiting.get(reason)));
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(running);
    }
}
