package dev.anabranch.window;

import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.operator.SharedWork;
import dev.anabranch.spill.RowCodec;
import java.util.ArrayList;
import java.util.List;

/**
 * The folds of blocks, and of aligned stretches of 8, 64 and more of them, so that a lane can start in the middle of a
 * wide frame without reading it. Built by all lanes, then read by all. For narrow frames it stays empty.
 */
final class FoldTree {
    private static final int FAN_OUT = 8;

    /** So few rows are folded without looking for whole blocks among them. */
    private static final int FEW_ROWS = 128;

    private final OrderedRows rows;
    private final BoundWindow.Call call;
    private final List<long[]> levels = new ArrayList<>();

    FoldTree(OrderedRows rows, BoundWindow.Call call) {
        this.rows = rows;
        this.call = call;
    }

    /** Makes room for the folds, once the rows are in order, and returns the work that fills it. */
    List<SharedWork.Phase> phases(MemoryAccount memory) {
        List<SharedWork.Phase> phases = new ArrayList<>();
        for (int size = rows.blockCount(), width = newFold().width; size > 0; size /= FAN_OUT) {
            int level = levels.size();
            int nodes = size;
            // Merging two extremes may read their blocks, so a task takes as few folds from below as it would blocks.
            int perTask = level == 0 ? FAN_OUT : 1;
            levels.add(memory.takeWords(nodes * width));
            phases.add(new SharedWork.Phase(
                    Math.ceilDiv(nodes, perTask),
                    task -> fill(level, task * perTask, Math.min(nodes, (task + 1) * perTask))));
        }
        return phases;
    }

    private Fold newFold() {
        return Fold.of(call.function().kind(), new ColumnCursor(rows, call.value(), new RowCodec()));
    }

    private void fill(int level, int from, int to) {
        Fold fold = newFold();
        for (int node = from; node < to; node++) {
            if (level == 0) {
                fold.add(levels.get(0), node * fold.width, rows.startOf(node), rows.startOf(node + 1));
            } else {
                merge(fold, levels.get(level), node * fold.width, level - 1, node * FAN_OUT, (node + 1) * FAN_OUT);
            }
        }
    }

    /** Folds the rows between two positions into a state. */
    void add(Fold fold, long[] state, long from, long to) {
        if (to - from <= FEW_ROWS || levels.isEmpty()) {
            fold.add(state, 0, from, to);
        } else {
            addMany(fold, state, from, to);
        }
    }

    private void addMany(Fold fold, long[] state, long from, long to) {
        int first = from == 0 ? 0 : rows.blockAt(from - 1) + 1;
        int end = rows.blockAt(to);
        if (first >= end) {
            fold.add(state, 0, from, to);
            return;
        }
        fold.add(state, 0, from, rows.startOf(first));
        fold.add(state, 0, rows.startOf(end), to);
        int level = 0;
        while (end - first >= 2 * FAN_OUT) {
            int firstAbove = Math.ceilDiv(first, FAN_OUT);
            int endAbove = end / FAN_OUT;
            merge(fold, state, 0, level, first, firstAbove * FAN_OUT);
            merge(fold, state, 0, level, endAbove * FAN_OUT, end);
            first = firstAbove;
            end = endAbove;
            level++;
        }
        merge(fold, state, 0, level, first, end);
    }

    private void merge(Fold fold, long[] states, int at, int level, int from, int to) {
        for (int node = from; node < to; node++) {
            fold.merge(states, at, levels.get(level), node * fold.width);
        }
    }
}
