package dev.anabranch.join;

import dev.anabranch.operator.LaneHandle;
import dev.anabranch.operator.Wait;
import dev.anabranch.operator.WaitReason;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Says when every lane has dealt with its left rows, so that a table's marks are final, and then deals out its pages. As
 * a wait it names the lanes that are still probing, so it takes part in deadlock detection.
 *
 * <p>A lane that is stopped early leaves left rows unprobed, and so the marks incomplete. But any lane may be given any
 * of the finished rows, and that one has said that it needs no more. So it gets them all, and the others get none.
 */
final class ProbeBarrier implements Wait {
    private final Queue<LaneHandle> entered = new ConcurrentLinkedQueue<>();
    private final Set<LaneHandle> probing = ConcurrentHashMap.newKeySet();
    private final AtomicInteger claimed = new AtomicInteger();
    private int laneCount;
    private int arrived;

    private volatile boolean knowsEveryLane;
    private volatile boolean isOver;
    private volatile boolean isAbandoned;
    private volatile boolean isDiverted;

    synchronized void enter(LaneHandle lane, int lanes) {
        laneCount = lanes;
        probing.add(lane);
        entered.add(lane);
        knowsEveryLane = entered.size() == laneCount;
        if (knowsEveryLane && arrived > 0) {
            // They could not yet name every lane that they wait for.
            entered.stream().filter(other -> !probing.contains(other)).forEach(LaneHandle::wake);
        }
    }

    /** Later calls for the same lane do nothing. */
    synchronized void arrive(LaneHandle lane) {
        if (probing.remove(lane) && ++arrived == laneCount) {
            isOver = true;
            entered.forEach(LaneHandle::wakeIfWaitIsOver);
        }
    }

    /** Says that a lane has been stopped, which matters unless it had arrived. */
    synchronized void leave(LaneHandle lane) {
        isAbandoned |= probing.contains(lane);
        arrive(lane);
    }

    boolean isAbandoned() {
        return isAbandoned;
    }

    /** Says that the table's rows will be finished elsewhere; returns false if it is too late for that. */
    synchronized boolean divert() {
        isDiverted |= !isOver;
        return isDiverted;
    }

    /** Whether there is no use in waiting for pages. */
    boolean dealsNoPages() {
        return isAbandoned || isDiverted;
    }

    /** Once the wait is over, the next page that no lane has; past the last if there is none. */
    int claimPage() {
        return dealsNoPages() ? Integer.MAX_VALUE : claimed.getAndIncrement();
    }

    @Override
    public WaitReason reason() {
        return WaitReason.BARRIER;
    }

    @Override
    public boolean isOver() {
        return isOver;
    }

    @Override
    public void forEachAwaited(Consumer<LaneHandle> action) {
        if (knowsEveryLane) {
            probing.forEach(action);
        }
    }
}
