package dev.anabranch.aggregate;

import dev.anabranch.key.PlainWords;
import dev.anabranch.type.Ordering;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Selector;
import dev.anabranch.vector.Vector;
import java.util.Arrays;

/** Finds the runs of neighbouring rows that have equal keys, so that each needs its group found once. For one thread. */
final class KeyRuns {
    private final Selector selector = new Selector();
    private final PlainWords plain = new PlainWords();

    /** Not zero where a row differs from the one before. */
    private long[] differences = Scratch.NO_LONGS;

    private int[] firstRows = Scratch.NO_INTS;
    private int[] runOfRow = Scratch.NO_INTS;
    private int[] positions = Scratch.NO_INTS;
    private int rowCount;

    /** A view of the first row of each run, valid until the next call. There must be a row. */
    Batch firstOfEach(Batch keys) {
        rowCount = keys.rowCount();
        differences = Scratch.atLeast(differences, rowCount);
        Arrays.fill(differences, 0, rowCount, 0);
        for (int i = 0; i < keys.columnCount(); i++) {
            Vector key = keys.column(i);
            if (key.type().isOneInteger()) {
                compareWords(plain.read(key, null, 0, rowCount), differences, rowCount);
                if (key.mayHaveNulls()) {
                    compareWords(plain.nullMasks(), differences, rowCount);
                }
            } else if (key.type().isBytes() && !key.mayHaveNulls()) {
                compareTexts(key);
            } else {
                compareValues(key);
            }
        }
        differences[0] = 1;
        firstRows = Scratch.atLeast(firstRows, rowCount);
        runOfRow = Scratch.atLeast(runOfRow, rowCount);
        return selector.select(keys, firstRows, listRuns(differences, firstRows, runOfRow, rowCount));
    }

    private static void compareWords(long[] words, long[] differences, int count) {
        for (int row = 1; row < count; row++) {
            differences[row] |= words[row] ^ words[row - 1];
        }
    }

    /** Only neighbours whose ranks are equal, and leave that open, are compared in full. */
    private void compareTexts(Vector key) {
        positions = key.positions(null, 0, rowCount, positions);
        int[] offsets = key.storage().offsets();
        byte[] bytes = key.bytes();
        long before = Ordering.rank(bytes, offsets[positions[0]], offsets[positions[0] + 1]);
        for (int row = 1; row < rowCount; row++) {
            long rank = Ordering.rank(bytes, offsets[positions[row]], offsets[positions[row] + 1]);
            differences[row] |= Ordering.leavesOpen(rank, before) ? key.compare(row, key, row - 1) : rank ^ before;
            before = rank;
        }
    }

    private void compareValues(Vector key) {
        for (int row = 1; row < rowCount; row++) {
            boolean isNull = key.isNull(row);
            if (differences[row] == 0
                    && (isNull != key.isNull(row - 1) || (!isNull && key.compare(row, key, row - 1) != 0))) {
                differences[row] = 1;
            }
        }
    }

    private static int listRuns(long[] differences, int[] firstRows, int[] runOfRow, int count) {
        int runs = 0;
        for (int row = 0; row < count; row++) {
            firstRows[runs] = row;
            runs += (int) ((differences[row] | -differences[row]) >>> 63);
            runOfRow[row] = runs - 1;
        }
        return runs;
    }

    /** Given the group of each run, the group of each row. Called at most once for each {@link #firstOfEach}. */
    int[] spread(int[] groupOfRun) {
        int[] rows = runOfRow;
        for (int row = 0; row < rowCount; row++) {
            rows[row] = groupOfRun[rows[row]];
        }
        return rows;
    }
}
