package dev.anabranch.bench.mixed;

import dev.anabranch.Engine;
import dev.anabranch.Query;
import dev.anabranch.bench.harness.Timing;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.profile.QueryProfile;
import java.io.PrintStream;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/** Cancels queries at random moments, and times how long it is until they have left the workers and hold nothing. */
final class CancelTimes {
    private CancelTimes() {}

    /** Prints each workload's times, and returns the worst 99th percentile in milliseconds. */
    static double worst(Engine engine, List<Workload> workloads, int cancels, SplittableRandom random, PrintStream out)
            throws Exception {
        out.printf(Locale.ROOT, "%-24s %9s %9s %9s%n", "cancel to idle, ms", "p50", "p99", "with GC");
        double worst = 0;
        for (Workload workload : workloads) {
            Timing.Contestant whole = () -> workload.run(engine, engine.options());
            Timing.warmUp(whole);
            long runNanos = (long) (Timing.mediansWithoutWarmUp(3, whole)[0] * 1e6);
            double[] millis = new double[cancels];
            int leftOut = 0;
            for (int taken = 0; taken < cancels; ) {
                Query query = engine.start(workload.plan());
                LockSupport.parkNanos(random.nextLong(runNanos));
                long collections = collections();
                millis[taken] = ((Client) query::close).timeMillis();
                if (collections() != collections) {
                    leftOut++;
                } else if (query.profile().state() == QueryProfile.State.CANCELLED) {
                    taken++;
                } else {
                    // It had finished, so it may be quicker than it seemed.
                    runNanos = Math.max(1, runNanos - runNanos / 100);
                }
            }
            double p99 = Timing.percentile(millis, 0.99);
            out.printf(
                    Locale.ROOT,
                    "%-24s %9.2f %9.2f %9d%n",
                    workload.name(),
                    Timing.percentile(millis, 0.5),
                    p99,
                    leftOut);
            worst = Math.max(worst, p99);
        }
        return worst;
    }

    private static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionCount)
                .sum();
    }
}
