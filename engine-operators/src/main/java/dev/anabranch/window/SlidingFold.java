package dev.anabranch.window;

import dev.anabranch.store.Address;
import java.util.Arrays;

/**
 * Folds every frame of a piece at a constant cost per row, with no subtraction. Neighbouring frames that all touch one
 * position, the pivot, are cut there: the parts before it grow from the last frame to the first, and the parts after
 * it from the first to the last. For one thread.
 */
final class SlidingFold {
    private final FoldTree tree;
    private final Fold fold;
    private final Frames frames;
    private final int[] starts;
    private final int[] ends;
    private final long[] states;
    private final long[] part;

    SlidingFold(FoldTree tree, Frames frames, int capacity) {
        this.tree = tree;
        this.frames = frames;
        fold = tree.fold();
        starts = new int[capacity];
        ends = new int[capacity];
        states = new long[capacity * fold.width];
        part = new long[fold.width];
    }

    int width() {
        return fold.width;
    }

    /** The state of each row's frame, one after another, valid until the next call. */
    long[] states(Piece piece) {
        frames.find(piece, starts, ends);
        for (int from = 0, to = 0; from < piece.count; from = to) {
            while (to < piece.count && starts[to] <= ends[from]) {
                to++;
            }
            foldAround(ends[from], from, to);
        }
        return states;
    }

    /** For a {@link Fold.Extreme}, lists the row that holds each frame's result. */
    void pickExtremes(Piece piece, int[] addresses) {
        long[] found = states(piece);
        for (int i = 0; i < piece.count; i++) {
            addresses[i] = found[i * fold.width] == 0 ? Address.NONE : (int) found[i * fold.width + 1];
        }
    }

    private void foldAround(int pivot, int from, int to) {
        Arrays.fill(part, 0);
        for (int i = to - 1, reached = pivot; i >= from; reached = starts[i--]) {
            tree.add(part, starts[i], reached);
            System.arraycopy(part, 0, states, i * part.length, part.length);
        }
        Arrays.fill(part, 0);
        for (int i = from, reached = pivot; i < to; reached = ends[i++]) {
            tree.add(part, reached, ends[i]);
            fold.merge(states, i * part.length, part, 0);
        }
    }
}
