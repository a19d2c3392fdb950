package dev.anabranch.join;

import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import java.util.Arrays;

/** Pairs each left row with the {@linkplain Runs run} of its key, in the order of the left rows. */
final class RunPass implements Pass {
    private final Runs runs;
    private final KeyLookup lookup;
    private final BatchRows right = new BatchRows();
    private final int[] keyColumns;
    private final int batchRows;
    private final Pairs pairs;
    private int leftRowCount;

    // The rows of the batch that have a run, and what is left of each run.
    private int[] rows = Scratch.NO_INTS;
    private int[] keys = Scratch.NO_INTS;
    private long[] unlisted = Scratch.NO_LONGS;
    private int nextRun;
    private int runCount;

    RunPass(JoinShape shape, Runs runs, Pairs pairs) {
        this.runs = runs;
        this.pairs = pairs;
        lookup = new KeyLookup(shape.spec, runs.index());
        keyColumns = shape.leftKeys;
        batchRows = shape.context.batchRows();
        right.view(runs.rows());
    }

    @Override
    public void start(Batch batch) {
        leftRowCount = batch.rowCount();
        rows = Scratch.atLeast(rows, leftRowCount);
        keys = Scratch.atLeast(keys, leftRowCount);
        unlisted = Scratch.atLeast(unlisted, leftRowCount);
        nextRun = 0;
        runCount = lookup.find(batch.project(keyColumns), rows, keys);
        runs.index().store.readWords(keys, 0, runCount, runs.runWord(), unlisted, 0);
    }

    @Override
    public boolean hasMore() {
        return nextRun < runCount;
    }

    /** A loop over each run would be mispredicted at its end. So pairs are written as steps from the pair before. */
    @Override
    public void list() {
        pairs.begin(Pairs.Role.CANDIDATES, right, batchRows);
        Arrays.fill(pairs.leftRows, 0, batchRows, 0);
        Arrays.fill(pairs.rightRows, 0, batchRows, 1);
        pairs.count = markRunStarts(pairs.leftRows, pairs.rightRows);
        addUp(pairs.leftRows, pairs.rightRows, pairs.count);
    }

    private int markRunStarts(int[] leftSteps, int[] rightSteps) {
        int count = 0;
        int leftRow = 0;
        int rightRow = 0;
        int at = nextRun;
        for (; at < runCount && count < batchRows; at++) {
            long run = unlisted[at];
            leftSteps[count] = rows[at] - leftRow;
            rightSteps[count] = Runs.start(run) - rightRow;
            leftRow = rows[at];
            rightRow = Runs.start(run) + Runs.length(run) - 1;
            count += Runs.length(run);
        }
        int surplus = Math.max(0, count - batchRows);
        if (surplus > 0) {
            unlisted[--at] = Runs.run(rightRow + 1 - surplus, surplus);
        }
        nextRun = at;
        return count - surplus;
    }

    private static void addUp(int[] leftRows, int[] rightRows, int count) {
        int leftRow = 0;
        int rightRow = 0;
        for (int i = 0; i < count; i++) {
            leftRow += leftRows[i];
            rightRow += rightRows[i];
            leftRows[i] = leftRow;
            rightRows[i] = rightRow;
        }
    }

    @Override
    public int cut() {
        if (nextRun == runCount) {
            return 0;
        }
        runCount = nextRun + 1;
        return leftRowCount - rows[nextRun] - 1;
    }
}
