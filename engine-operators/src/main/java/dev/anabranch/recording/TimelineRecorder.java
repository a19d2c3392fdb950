package dev.anabranch.recording;

import dev.anabranch.operator.WaitReason;
import dev.anabranch.profile.Timeline;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One lane's timeline in bounded memory: a fixed number of intervals, which are merged in pairs whenever the query
 * outlasts them. That takes 1 KiB for running and for each reason that the lane waits for. For one thread at a time.
 */
final class TimelineRecorder {
    private static final int INTERVALS = 256;

    private static final List<WaitReason> REASONS = List.of(WaitReason.values());
    private static final int RUNNING = REASONS.size();

    /** Nanoseconds in each interval, for each reason and then for running. */
    private final float[] @Nullable [] nanos = new float[RUNNING + 1][];

    private long intervalNanos = 1 << 10;

    /** Adds a spell, of running if it has no reason. Times count from the start of the query. */
    void add(@Nullable WaitReason reason, long from, long to) {
        if (to <= Math.max(0, from)) {
            return;
        }
        stretchTo(to);
        float[] spent = row(reason == null ? RUNNING : REASONS.indexOf(reason));
        for (long at = Math.max(0, from); at < to; ) {
            long next = Math.min(to, (at / intervalNanos + 1) * intervalNanos);
            spent[(int) (at / intervalNanos)] += (float) (next - at);
            at = next;
        }
    }

    private float[] row(int index) {
        float[] row = nanos[index];
        if (row == null) {
            row = new float[INTERVALS];
            nanos[index] = row;
        }
        return row;
    }

    private void stretchTo(long end) {
        for (; (end - 1) / intervalNanos >= INTERVALS; intervalNanos *= 2) {
            for (float[] row : nanos) {
                for (int i = 0; row != null && i < INTERVALS; i++) {
                    row[i] = 2 * i < INTERVALS ? row[2 * i] + row[2 * i + 1] : 0;
                }
            }
        }
    }

    /** The timeline with a spell that is going on, in the intervals that all lanes have after this long. */
    Timeline snapshot(@Nullable WaitReason reason, long from, long to, long queryNanos) {
        TimelineRecorder copy = new TimelineRecorder();
        copy.intervalNanos = intervalNanos;
        for (int i = 0; i < nanos.length; i++) {
            float[] row = nanos[i];
            copy.nanos[i] = row == null ? null : row.clone();
        }
        copy.add(reason, from, to);
        copy.stretchTo(queryNanos);
        int used = (int) ((Math.max(1, queryNanos) - 1) / copy.intervalNanos) + 1;
        Map<WaitReason, float[]> waiting = new EnumMap<>(WaitReason.class);
        for (int i = 0; i < RUNNING; i++) {
            if (copy.nanos[i] != null) {
                waiting.put(REASONS.get(i), copy.shares(i, used));
            }
        }
        return new Timeline(Duration.ofNanos(copy.intervalNanos), copy.shares(RUNNING, used), waiting);
    }

    private float[] shares(int index, int count) {
        float[] shares = Arrays.copyOf(row(index), count);
        for (int i = 0; i < count; i++) {
            shares[i] = Math.min(1, shares[i] / (float) intervalNanos);
        }
        return shares;
    }
}
