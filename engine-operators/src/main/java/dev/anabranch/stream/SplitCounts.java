package dev.anabranch.stream;

import dev.anabranch.operator.LaneHandle;
import dev.anabranch.operator.Wait;
import dev.anabranch.operator.WaitReason;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How many rows come before each split, worked out as lanes finish counting theirs. Thread-safe.
 *
 * <p>A lane that is stopped early leaves rows uncounted, so later splits cannot be numbered. But it might have claimed
 * them all, and has said that it needs no more. So the lanes that have them stop too.
 */
final class SplitCounts {
    static final long UNKNOWN = -1;

    /** A split that a lane has entered. */
    final class Entry implements Wait {
        private final long split;
        private final LaneHandle lane;
        private long rowCount = UNKNOWN;
        private volatile long rowsBefore = UNKNOWN;

        private Entry(long split, LaneHandle lane) {
            this.split = split;
            this.lane = lane;
        }

        /** Unknown until every earlier split has been counted; if it still is when the wait is over, they never will be. */
        long rowsBefore() {
            return rowsBefore;
        }

        @Override
        public WaitReason reason() {
            return WaitReason.BARRIER;
        }

        @Override
        public boolean isOver() {
            return rowsBefore != UNKNOWN || split > lastNeeded;
        }

        /** The lane that is counting the earliest split may itself be waiting for room, as part of a deadlock. */
        @Override
        public void forEachAwaited(Consumer<LaneHandle> action) {
            Entry awaited = open.get(earliest);
            if (awaited != null) {
                action.accept(awaited.lane);
            }
        }
    }

    private final Map<Long, Entry> open = new ConcurrentHashMap<>();
    private volatile long earliest;
    private volatile long lastNeeded = Long.MAX_VALUE;
    private long rowsBeforeEarliest;

    synchronized Entry enter(long split, LaneHandle lane) {
        Entry entry = new Entry(split, lane);
        open.put(split, entry);
        advance();
        return entry;
    }

    synchronized void count(Entry entry, long rowCount) {
        entry.rowCount = rowCount;
        advance();
    }

    /** Says that a lane has been stopped in or after this split, or before its first. */
    synchronized void stopAt(@Nullable Entry last) {
        lastNeeded = Math.min(lastNeeded, last == null ? -1 : last.split);
        open.values().forEach(entry -> entry.lane.wakeIfWaitIsOver());
    }

    private void advance() {
        for (Entry entry = open.get(earliest); entry != null; entry = open.get(earliest)) {
            entry.rowsBefore = rowsBeforeEarliest;
            entry.lane.wakeIfWaitIsOver();
            if (entry.rowCount == UNKNOWN) {
                return;
            }
            rowsBeforeEarliest += entry.rowCount;
            long counted = earliest;
            earliest = counted + 1;
            open.remove(counted);
        }
    }
}
