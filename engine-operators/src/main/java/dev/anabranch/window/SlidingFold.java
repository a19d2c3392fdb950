package dev.anabranch.window;

import dev.anabranch.vector.Scratch;
import java.util.Arrays;

/**
 * Folds every frame of a piece at a constant cost per row, with no subtraction. Neighbouring frames that all touch one
 * position, the pivot, are cut there: the parts before it grow from the last frame to the first, and the parts after
 * it from the first to the last. For one thread.
 */
final class SlidingFold {
    private final FoldTree tree;
    private final Fold fold;
    private final Frames.Finder frames;
    private final long[] part;
    private long[] states = Scratch.NO_LONGS;

    SlidingFold(FoldTree tree, Fold fold, Frames.Finder frames) {
        this.tree = tree;
        this.fold = fold;
        this.frames = frames;
        part = new long[fold.width];
    }

    int width() {
        return fold.width;
    }

    /** The state of each row's frame, one after another, valid until the next call. */
    long[] states(Piece piece) {
        frames.find();
        long[] starts = frames.starts;
        long[] ends = frames.ends;
        states = Scratch.atLeast(states, piece.count * fold.width);
        for (int from = 0, to = 0; from < piece.count; from = to) {
            while (to < piece.count && starts[to] <= ends[from]) {
                to++;
            }
            foldBefore(ends[from], starts, from, to);
            foldAfter(ends[from], ends, from, to);
        }
        return states;
    }

    /** For a minimum or maximum, lists the row that holds each frame's result. */
    void pickExtremes(Piece piece, long[] positions) {
        long[] found = states(piece);
        for (int i = 0; i < piece.count; i++) {
            positions[i] = found[i * fold.width] == 0 ? PickedValue.NONE : found[i * fold.width + 1];
        }
    }

    private void foldBefore(long pivot, long[] starts, int from, int to) {
        Arrays.fill(part, 0);
        long reached = pivot;
        for (int i = to - 1; i >= from; reached = starts[i--]) {
            tree.add(fold, part, starts[i], reached);
            for (int word = 0; word < part.length; word++) {
                states[i * part.length + word] = part[word];
            }
        }
    }

    private void foldAfter(long pivot, long[] ends, int from, int to) {
        Arrays.fill(part, 0);
        long reached = pivot;
        for (int i = from; i < to; reached = ends[i++]) {
            tree.add(fold, part, reached, ends[i]);
            fold.merge(states, i * part.length, part, 0);
        }
    }
}
