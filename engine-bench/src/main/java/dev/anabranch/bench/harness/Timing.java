package dev.anabranch.bench.harness;

import java.time.Duration;
import java.util.Arrays;

/** Times rivals turn by turn, so that a noisy machine treats them alike. */
public final class Timing {
    private Timing() {}

    /** Something to time. */
    @FunctionalInterface
    public interface Contestant {
        void run() throws Exception;
    }

    /** Each contestant's median in milliseconds over some rounds, after each has warmed up for a while. */
    public static double[] medians(Duration warmUp, int rounds, Contestant... contestants) throws Exception {
        for (Contestant contestant : contestants) {
            long start = System.nanoTime();
            do {
                contestant.run();
            } while (System.nanoTime() - start < warmUp.toNanos());
        }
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

    public static double percentile(double[] values, double fraction) {
        double[] sorted = values.clone();
        Arrays.sort(sorted);
        return sorted[Math.min(sorted.length - 1, (int) (fraction * sorted.length))];
    }
}
