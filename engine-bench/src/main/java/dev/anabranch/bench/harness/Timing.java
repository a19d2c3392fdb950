package dev.anabranch.bench.harness;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;

/** Times rivals turn by turn, so that a noisy machine treats them alike. */
public final class Timing {
    private static final Duration SPELL = Duration.ofSeconds(2);
    private static final int MOST_SPELLS = 10;
    private static final double QUIET_SHARE = 0.05;

    private Timing() {}

    /** Something to time. */
    @FunctionalInterface
    public interface Contestant {
        void run() throws Exception;
    }

    /** Each contestant's median in milliseconds over some rounds, after warming up. */
    public static double[] medians(int rounds, Contestant... contestants) throws Exception {
        // Classes that one loads can undo what was compiled for another, so all run once first.
        for (Contestant contestant : contestants) {
            contestant.run();
        }
        for (Contestant contestant : contestants) {
            warmUp(contestant);
        }
        return mediansWithoutWarmUp(rounds, contestants);
    }

    /** The same for code that is warm already. */
    public static double[] mediansWithoutWarmUp(int rounds, Contestant... contestants) throws Exception {
        double[][] millis = new double[contestants.length][rounds];
        for (int round = 0; round < rounds; round++) {
            for (int i = 0; i < contestants.length; i++) {
                long before = System.nanoTime();
                contestants[i].run();
                millis[i][round] = (double) (System.nanoTime() - before) / 1e6;
            }
        }
        return Arrays.stream(millis)
                .mapToDouble(times -> percentile(times, 0.5))
                .toArray();
    }

    /** Runs something until the JIT compiler, which competes for the same cores, has all but finished with it. */
    public static void warmUp(Contestant contestant) throws Exception {
        warmUp(contestant, SPELL);
    }

    /** The same, judging the compiler over spells of this length. */
    public static void warmUp(Contestant contestant, Duration length) throws Exception {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        for (int spell = 0; spell < MOST_SPELLS; spell++) {
            long compiledBefore = compiler.getTotalCompilationTime();
            repeat(contestant, length);
            if (compiler.getTotalCompilationTime() - compiledBefore < QUIET_SHARE * (double) length.toMillis()) {
                return;
            }
        }
    }

    /** Runs something at least once, and until this much time has passed. */
    public static void repeat(Contestant contestant, Duration time) throws Exception {
        long start = System.nanoTime();
        do {
            contestant.run();
        } while (System.nanoTime() - start < time.toNanos());
    }

    public static double percentile(double[] values, double fraction) {
        double[] sorted = values.clone();
        Arrays.sort(sorted);
        return sorted[Math.min(sorted.length - 1, (int) (fraction * sorted.length))];
    }
}
