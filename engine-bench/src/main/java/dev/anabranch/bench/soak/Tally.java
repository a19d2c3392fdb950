package dev.anabranch.bench.soak;

import java.io.PrintStream;
import java.util.EnumMap;
import java.util.Map;

/** The outcomes so far, and reports of the first few that are not clean. Thread-safe. */
final class Tally {
    private static final int MOST_REPORTS = 10;

    private final PrintStream out;
    private final Map<Outcome, Integer> counts = new EnumMap<>(Outcome.class);
    private int spills;

    Tally(PrintStream out) {
        this.out = out;
    }

    synchronized void add(Outcome outcome) {
        counts.merge(outcome, 1, Integer::sum);
    }

    synchronized void report(Outcome outcome, String what) {
        if (count(Outcome.WRONG) + count(Outcome.LEAK) < MOST_REPORTS) {
            out.println(outcome + ": " + what + "\n");
        }
        add(outcome);
    }

    synchronized void addSpill() {
        spills++;
    }

    /** Prints the figures, and returns whether all was clean. */
    synchronized boolean finish() {
        out.println(count(Outcome.ANSWERED) + " queries gave the right rows, " + count(Outcome.STOPPED)
                + " were stopped, " + count(Outcome.FAILED) + " met an injected fault, and " + count(Outcome.REFUSED)
                + " found no place or less memory than the floor");
        out.println("queries="
                + counts.values().stream().mapToInt(Integer::intValue).sum() + " wrong=" + count(Outcome.WRONG)
                + " leaks=" + count(Outcome.LEAK) + " spills=" + spills);
        return count(Outcome.WRONG) + count(Outcome.LEAK) == 0;
    }

    private int count(Outcome outcome) {
        return counts.getOrDefault(outcome, 0);
    }
}
