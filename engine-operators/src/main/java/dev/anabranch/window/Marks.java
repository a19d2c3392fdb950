package dev.anabranch.window;

import org.agrona.collections.LongArrayList;

/**
 * Some of the positions at which partitions, or groups of peers, start: the first and the last in each block. With a
 * block's own rows, that is enough to find the runs that it touches. Each comes with the number of groups of peers that
 * have started up to it.
 */
final class Marks {
    private final LongArrayList positions = new LongArrayList();
    private final LongArrayList groups = new LongArrayList();

    /** Positions must not fall. */
    void add(long position, long groupsThrough) {
        positions.addLong(position);
        groups.addLong(groupsThrough);
    }

    /** Adds marks that count from a later position and group. */
    void addAll(Marks later, long rowsBefore, long groupsBefore) {
        for (int i = 0; i < later.positions.size(); i++) {
            add(rowsBefore + later.positions.getLong(i), groupsBefore + later.groups.getLong(i));
        }
    }

    /** The start of the run that a block's first row is in. */
    long startOf(long position) {
        return positions.getLong(lastUpTo(positions, position));
    }

    /** The number of groups up to {@link #startOf}. */
    long groupsThroughStartOf(long position) {
        return groups.getLong(lastUpTo(positions, position));
    }

    /** The end of the run that a block's last row is in. */
    long endOf(long position) {
        return positions.getLong(lastUpTo(positions, position) + 1);
    }

    /** The index of the last of some rising positions that is not past this one. The first must not be. */
    static int lastUpTo(LongArrayList rising, long position) {
        int found = 0;
        for (int step = Integer.highestOneBit(rising.size()); step > 0; step >>>= 1) {
            if (found + step < rising.size() && rising.getLong(found + step) <= position) {
                found += step;
            }
        }
        return found;
    }
}
