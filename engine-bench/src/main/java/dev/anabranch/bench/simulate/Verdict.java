package dev.anabranch.bench.simulate;

/**
 * How one run ended.
 *
 * @param spilled whether an exchange wrote to a worktable to break a deadlock
 * @param report for a run that is not clean: what went wrong, who waits for whom, and the plan
 */
record Verdict(Kind kind, boolean spilled, String report) {
    /** The first three are clean. */
    enum Kind {
        /** It gave the right rows. */
        ANSWERED,
        /** It was cancelled or a fault was injected, and the reader got just that. */
        STOPPED,
        /** It was refused more memory or disk than its small limit. */
        OVER_LIMIT,
        HANG,
        WRONG,
        LEAK;

        boolean isClean() {
            return compareTo(HANG) < 0;
        }
    }
}
