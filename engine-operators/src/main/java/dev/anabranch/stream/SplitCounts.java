package dev.anabranch.stream;

import dev.anabranch.operator.LaneHandle;
import dev.anabranch.operator.Wait;
import dev.anabranch.operator.WaitReason;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** How many rows come before each split, worked out as lanes finish counting theirs. Thread-safe. */
final class SplitCounts {
    static final long UNKNOWN = -1;

    /** A split that a lane has entered. */
    final class Entry implements Wait {
        private final LaneHandle lane;
        private long rowCount = UNKNOWN;
        private volatile long rowsBefore = UNKNOWN;

        private Entry(LaneHandle lane) {
            this.lane = lane;
        }

        /** Unknown until every earlier split has been counted. */
        long rowsBefore() {
            return rowsBefore;
        }

        @Override
        public WaitReason reason() {
            return WaitReason.BARRIER;
        }

        @Override
        public boolean isOver() {
            return rowsBefore != UNKNOWN;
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
    private long rowsBeforeEarliest;

    synchronized Entry enter(long split, LaneHandle lane) {
        Entry entry = new Entry(lane);
        open.put(split, entry);
        advance();
        return entry;
    }

    synchronized void count(Entry entry, long rowCount) {
        entry.rowCount = rowCount;
        advance();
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
