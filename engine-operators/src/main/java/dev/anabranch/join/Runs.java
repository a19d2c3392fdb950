package dev.anabranch.join;

import dev.anabranch.vector.Batch;

/**
 * A copy of a table's rows in which those of one key lie together, as a <em>run</em>. Read-only.
 *
 * @param index finds a row for each key, whose word {@code runWord} says where the key's run is
 */
record Runs(JoinIndex index, int runWord, Batch rows) {
    static long run(int start, int length) {
        return ((long) start << Integer.SIZE) | length;
    }

    static int start(long run) {
        return (int) (run >>> Integer.SIZE);
    }

    static int length(long run) {
        return (int) run;
    }
}
