package dev.anabranch.window;

import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.operator.SharedWork;
import java.util.ArrayList;
import java.util.List;

/**
 * The folds of aligned stretches of positions, each level's 128 times as long as the one below, so that a lane can
 * start in the middle of a wide frame without reading it. Built by all lanes, then read by all.
 */
final class FoldTree {
    private static final int FAN_OUT = 128;

    private final OrderedRows rows;
    private final Fold fold;
    private final List<long[]> levels = new ArrayList<>();

    FoldTree(OrderedRows rows, Fold fold, MemoryAccount memory) {
        this.rows = rows;
        this.fold = fold;
        for (int size = rows.count() / FAN_OUT; size > 0; size /= FAN_OUT) {
            levels.add(memory.takeWords(size * fold.width));
        }
    }

    Fold fold() {
        return fold;
    }

    /** The work that fills it, once the rows are in order. */
    List<SharedWork.Phase> phases() {
        List<SharedWork.Phase> phases = new ArrayList<>();
        int perTask = OrderedRows.BLOCK_ROWS / FAN_OUT;
        for (int i = 0; i < levels.size(); i++) {
            int level = i;
            int size = levels.get(level).length / fold.width;
            phases.add(new SharedWork.Phase((size + perTask - 1) / perTask, task -> {
                for (int node = task * perTask; node < Math.min(size, (task + 1) * perTask); node++) {
                    addEach(levels.get(level), node * fold.width, level - 1, node * FAN_OUT, (node + 1) * FAN_OUT);
                }
            }));
        }
        return phases;
    }

    /** Folds the rows between two positions into a state. */
    void add(long[] state, int from, int to) {
        int level = -1;
        int first = from;
        int end = to;
        while (end - first >= 2 * FAN_OUT) {
            int firstAbove = (first + FAN_OUT - 1) / FAN_OUT;
            int endAbove = end / FAN_OUT;
            addEach(state, 0, level, first, firstAbove * FAN_OUT);
            addEach(state, 0, level, endAbove * FAN_OUT, end);
            first = firstAbove;
            end = endAbove;
            level++;
        }
        addEach(state, 0, level, first, end);
    }

    /** The level below the first is the rows. */
    private void addEach(long[] states, int at, int level, int from, int to) {
        for (int i = from; i < to; i++) {
            if (level < 0) {
                fold.add(states, at, rows.address(i));
            } else {
                fold.merge(states, at, levels.get(level), i * fold.width);
            }
        }
    }
}
