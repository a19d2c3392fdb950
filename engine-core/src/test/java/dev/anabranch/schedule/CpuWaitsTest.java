package dev.anabranch.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CpuWaitsTest {
    private final Scheduler scheduler = new Scheduler(() -> 0, 1, runnable -> 0);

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
