package dev.anabranch.schedule;

import dev.anabranch.operator.LaneHandle;
import dev.anabranch.operator.Wait;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds a deadlock among one query's lanes at the moment it forms, and breaks it.
 *
 * <pre>
 * producer P --(full)--&gt; lane A --(full)--&gt; merging gather
 *      `------(empty)--&gt; lane B --(empty)----^
 * </pre>
 *
 * <p>A lane parks under this object's lock and follows the waits from itself. Reaching a lane that is not parked, or a
 * wait for something outside, means no deadlock even if there is a cycle, since a lane may wait on any of several
 * channels. Otherwise the lanes reached are a knot, and one full channel is allowed to overflow. Waking takes no lock.
 * {@code docs/exchanges.md} has the argument for why this always makes progress.
 */
final class WaitGraph {
    private final boolean breaksDeadlocks;
    private final List<Lane> reached = new ArrayList<>();
    private final List<Lane> waitingForReader = new ArrayList<>();
    private final Consumer<LaneHandle> follow = this::follow;
    private @Nullable Wait readerWait;
    private long search;
    private boolean hasWayOut;
    private boolean awaitsLanes;

    WaitGraph(boolean breaksDeadlocks) {
        this.breaksDeadlocks = breaksDeadlocks;
    }

    /** Returns false if the lane did not park and must run again. */
    synchronized boolean park(Lane lane, Wait wait) {
        lane.waitsForReader = false;
        if (!lane.parking.park(wait)) {
            return false;
        }
        if (breaksDeadlocks && isInKnot(lane)) {
            if (readerWait != null && !readerWait.isOver()) {
                breakKnot();
            } else {
                // Overflowing for a reader that has stopped could fill the disk.
                lane.waitsForReader = true;
                waitingForReader.add(lane);
            }
        }
        return true;
    }

    synchronized void readerWaitsFor(@Nullable Wait rows) {
        readerWait = rows;
        if (rows != null && !waitingForReader.isEmpty()) {
            waitingForReader.forEach(lane -> lane.wake(true));
            waitingForReader.clear();
        }
    }

    synchronized void forgetLanes() {
        reached.clear();
        waitingForReader.clear();
    }

    private boolean isInKnot(Lane start) {
        search++;
        hasWayOut = false;
        reached.clear();
        follow(start);
        for (int i = 0; i < reached.size() && !hasWayOut; i++) {
            Wait wait = reached.get(i).parking.parkedOn();
            awaitsLanes = false;
            if (wait != null) {
                wait.forEachAwaited(follow);
            }
            hasWayOut |= !awaitsLanes;
        }
        // A lane may have been woken since it was seen, but it cannot have parked again.
        for (int i = 0; i < reached.size() && !hasWayOut; i++) {
            hasWayOut = reached.get(i).parking.parkedOn() == null;
        }
        return !hasWayOut;
    }

    private void follow(LaneHandle handle) {
        awaitsLanes = true;
        if (!(handle instanceof Lane lane) || lane.waitsForReader || lane.parking.parkedOn() == null) {
            hasWayOut = true;
        } else if (lane.lastSearch != search) {
            lane.lastSearch = search;
            reached.add(lane);
        }
    }

    /** The victim is the shortest full channel whose producer another lane of the knot awaits for something else. */
    private void breakKnot() {
        Set<LaneHandle> awaitedForRows = new HashSet<>();
        Map<Lane, Wait> blockedProducers = new LinkedHashMap<>();
        for (Lane lane : reached) {
            Wait wait = lane.parking.parkedOn();
            if (wait == null) {
                return;
            } else if (wait.backlog() < 0) {
                wait.forEachAwaited(awaitedForRows::add);
            } else {
                blockedProducers.put(lane, wait);
            }
        }
        blockedProducers.entrySet().stream()
                .filter(blocked -> awaitedForRows.contains(blocked.getKey()))
                .min(Comparator.comparingLong(blocked -> blocked.getValue().backlog()))
                .ifPresent(victim -> {
                    victim.getValue().overflow();
                    victim.getKey().wake(true);
                });
    }
}
