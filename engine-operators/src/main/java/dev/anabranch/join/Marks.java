package dev.anabranch.join;

import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;
import java.util.Arrays;

/** What is known so far of each of some rows, such as those of the left batch. For one thread. */
final class Marks {
    static final byte NONE = 0;
    static final byte MATCHED = 1;
    static final byte POSSIBLE = 2;

    private byte[] marks = {};
    private int rowCount;

    void reset(int count) {
        marks = marks.length < count ? new byte[Math.max(count, 2 * marks.length)] : marks;
        Arrays.fill(marks, 0, count, NONE);
        rowCount = count;
    }

    int rowCount() {
        return rowCount;
    }

    void truncate(int count) {
        rowCount = Math.min(rowCount, count);
    }

    byte get(int row) {
        return marks[row];
    }

    boolean isMarked(int row) {
        return marks[row] != NONE;
    }

    void set(int row, byte mark) {
        marks[row] = mark;
    }

    void setAll(Pairs pairs, byte mark) {
        int[] rows = pairs.leftRows;
        for (int i = 0, count = pairs.count; i < count; i++) {
            marks[rows[i]] = mark;
        }
    }

    /** Lists the rows that have this mark, and returns how many there are. */
    int list(byte mark, int[] rows) {
        int count = 0;
        for (int row = 0; row < rowCount; row++) {
            rows[count] = row;
            count += ((marks[row] ^ mark) - 1) >>> 31;
        }
        return count;
    }

    /** Replaces a buffer's values with true for each row that matched, NULL for one that might, and false for the rest. */
    Vector toVector(VectorBuffer buffer) {
        buffer.clear();
        buffer.extend(rowCount);
        long[] words = buffer.words();
        for (int row = 0; row < rowCount; row++) {
            words[row] = marks[row] & MATCHED;
            if (marks[row] == POSSIBLE) {
                buffer.nulls()[row] = true;
            }
        }
        return buffer.vector();
    }
}
