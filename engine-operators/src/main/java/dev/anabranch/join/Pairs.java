package dev.anabranch.join;

import dev.anabranch.vector.Scratch;

/** A list of pairs of a left row and a right row, on their way from a method to the output. For one thread. */
final class Pairs {
    enum Role {
        /** Their keys are equal. */
        CANDIDATES,
        /** They do not match, but NULLs may be all that is in the way. */
        POSSIBLE,
        /** Right rows alone, which have met every left row that they could match. */
        FINISHED_RIGHT
    }

    Role role = Role.CANDIDATES;
    RightRows right = new BatchRows();
    int[] leftRows = Scratch.NO_INTS;
    int[] rightRows = Scratch.NO_INTS;
    int count;

    /** Whether all pairs share their right row, and their left rows ascend. Then neither has to be gathered. */
    boolean hasOneRightRow;

    /** False if the batch of these pairs is known to show no value more often than the left batch does. */
    boolean mayRepeatRows;

    /** Starts an empty list. */
    void begin(Role newRole, RightRows source, int capacity) {
        role = newRole;
        right = source;
        leftRows = Scratch.atLeast(leftRows, capacity);
        rightRows = Scratch.atLeast(rightRows, capacity);
        count = 0;
        hasOneRightRow = false;
        mayRepeatRows = true;
    }

    void dropFirst(int dropped) {
        count -= dropped;
        if (dropped > 0 && count > 0) {
            System.arraycopy(leftRows, dropped, leftRows, 0, count);
            System.arraycopy(rightRows, dropped, rightRows, 0, count);
        }
    }
}
