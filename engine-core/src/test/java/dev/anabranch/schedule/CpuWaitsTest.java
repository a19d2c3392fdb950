package dev.anabranch.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.operator.Step;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CpuWaitsTest {
    private final Scheduler scheduler = new Scheduler(() -> 0, 1, runnable -> 0);

    /** A lane that runs an action and ends. */
    private record Once(Runnable action) implements Task {
        @Override
        public Step runSlice(long startNanos, long sliceNanos) {
            action.run();
            return Step.DONE;
        }

        @Override
        public void fail(Throwable failure) {
            throw new AssertionError(failure);
        }

        @Override
        public void dismiss() {}

        @Override
        public void afterEnd() {}
    }

    @ParameterizedTest
    @CsvSource({"0, 1", "1, 0"})
    void aQueryWaitsForOthersOnlyIfNoIdleWorkerIsOnItsWay(int idleWorkers, int expectedWaits) {
        LaneGroup late = scheduler.newGroup(1, true);
        scheduler
                .newGroup(1, true)
                .newLane(new Once(() -> {
                    IntStream.range(0, idleWorkers).forEach(worker -> scheduler.listAsIdle(() -> {}));
                    late.newLane(new Once(() -> {})).start();
                    late.newLane(new Once(() -> {})).start();
                }))
                .start();

        scheduler.runLanes(() -> {}, () -> false, Long.MAX_VALUE);

        assertThat(late.cpuWaits()).isEqualTo(expectedWaits);
    }
}
