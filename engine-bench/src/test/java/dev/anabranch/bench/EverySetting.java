package dev.anabranch.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.Engine;
import dev.anabranch.QueryOptions;
import java.time.Duration;

/** Runs a check with every number of workers and lanes, and with roomy and with the tightest channels. */
final class EverySetting {
    /** What is checked of one setting. */
    interface Check {
        void run(Engine engine, QueryOptions options, int lanes, String setting);
    }

    private EverySetting() {}

    static void run(Check check) {
        for (int workers : new int[] {1, 2, 8}) {
            // In a whole slice, one lane would get through all of a small table.
            try (Engine engine = Engine.builder()
                    .workers(workers)
                    .slice(Duration.ZERO)
                    .seed(workers)
                    .build()) {
                for (int lanes : new int[] {1, 2, 7, 32}) {
                    QueryOptions options = engine.options().withForcedLanes(lanes);
                    String setting = workers + " workers, " + lanes + " lanes";
                    check.run(engine, options, lanes, setting);
                    check.run(
                            engine,
                            options.withChannelDepth(1).withPageBytes(4096),
                            lanes,
                            setting + ", channels of one packet");
                }
                assertThat(engine.memoryInUse()).as("memory left in use").isZero();
                assertThat(engine.diskInUse()).as("disk left in use").isZero();
            }
        }
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().startsWith("anabranch"));
    }
}
