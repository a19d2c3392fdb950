package dev.anabranch.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FairRunQueueTest {
    private final FairRunQueue queue = new FairRunQueue();
    private final LaneGroup group = new Scheduler(() -> 0, 1, _ -> 0).newGroup(1, true);

    private Lane queuedAfterRunningOn(Thread thread) {
        Lane lane = new Lane(group, 0, new Once(() -> {}));
        lane.homeThread = thread.threadId();
        queue.add(lane, false);
        return lane;
    }

    @Test
    void aWorkerPrefersItsOwnLaneButPassesAnotherOverOnlyOnce() {
        Lane foreign = queuedAfterRunningOn(new Thread(() -> {}));
        Lane own = queuedAfterRunningOn(Thread.currentThread());

        assertThat(queue.poll()).isSameAs(own);
        queue.add(own, false);

        assertThat(queue.poll()).isSameAs(foreign);
        assertThat(queue.poll()).isSameAs(own);
        assertThat(queue.isEmpty()).isTrue();
    }
}
