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
 * Says when every lane has probed a table, so that its flags are final, and then deals out its pages. As a wait it names
 * the lanes that are still probing, so it takes part in deadlock detection.
 *
 * <p>A lane that is stopped early leaves left rows unprobed, and so the flags incomplete. But any lane may be given any
 * of the finished rows, and that one has said that it needs no more. So it gets them all, and the others get none.
 */
final class ProbeBarrier implements Wait {
    private final Queue<LaneHandle> entered = new ConcurrentLinkedQueue<>();
    private final Set<LaneHandle> probing = ConcurrentHashMap.newKeySet();
    private final AtomicInteger arrived = new AtomicInteger();
    private final AtomicInteger claimed = new AtomicInteger();
    private volatile int laneCount;
    private volatile boolean isAbandoned;

    void enter(LaneHandle lane, int lanes) {
        laneCount = lanes;
        probing.add(lane);
        entered.add(lane);
    }

    /** Whether a lane may wait. One that may not leaves the rows to those that arrive later. */
    boolean knowsEveryLane() {
        return entered.size() == laneCount;
    }

    void arrive(LaneHandle lane) {
        probing.remove(lane);
        if (arrived.incrementAndGet() == laneCount) {
            entered.forEach(LaneHandle::wakeIfWaitIsOver);
        }
    }

    void abandon() {
        isAbandoned = true;
        entered.forEach(LaneHandle::wakeIfWaitIsOver);
    }

    /** Once the wait is over, the next page that no lane has; past the last if there is none. */
    int claimPage() {
        return isAbandoned ? Integer.MAX_VALUE : claimed.getAndIncrement();
    }

    @Override
    public WaitReason reason() {
        return WaitReason.BARRIER;
    }

    @Override
    public boolean isOver() {
        return isAbandoned || arrived.get() == laneCount;
    }

    @Override
    public void forEachAwaited(Consumer<LaneHandle> action) {
        probing.forEach(action);
    }
}
