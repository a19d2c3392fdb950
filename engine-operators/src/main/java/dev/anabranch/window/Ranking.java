package dev.anabranch.window;

import dev.anabranch.error.QueryException;
import dev.anabranch.function.WindowFunction;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;
import java.util.function.IntToLongFunction;

/** The functions that depend only on where a row stands among its partition and its peers. */
final class Ranking implements WindowColumn {
    private final BoundWindow.Call call;
    private final long[] words;
    private final Batch results;
    private int[] frameStarts = Scratch.NO_INTS;
    private int[] frameEnds = Scratch.NO_INTS;

    Ranking(BoundWindow.Call call, int capacity) {
        this.call = call;
        words = new long[capacity];
        results = Batch.of(capacity, Vector.of(call.output().type(), Storage.of(words)));
    }

    static Type typeOf(WindowFunction.Kind kind) {
        return kind == WindowFunction.Kind.PERCENT_RANK || kind == WindowFunction.Kind.CUME_DIST
                ? Type.DOUBLE
                : Type.BIGINT;
    }

    @Override
    public void compute(Piece piece) {
        int[] starts = piece.partitionStarts;
        int[] ends = piece.partitionEnds;
        Marks peers = piece.rows.peers();
        switch (call.function().kind()) {
            case ROW_NUMBER -> fill(piece, i -> piece.first + i - starts[i] + 1L);
            case RANK -> fill(piece, i -> piece.peerStarts[i] - starts[i] + 1L);
            case DENSE_RANK ->
                fill(piece, i -> peers.countThrough(piece.first + i) - peers.countThrough(starts[i]) + 1L);
            case PERCENT_RANK ->
                fill(piece, i -> share(piece.peerStarts[i] - starts[i], Math.max(1, ends[i] - starts[i] - 1)));
            case CUME_DIST -> fill(piece, i -> share(piece.peerEnds[i] - starts[i], ends[i] - starts[i]));
            case NTILE -> fill(piece, i -> tile(piece.first + i - starts[i], ends[i] - starts[i]));
            case COUNT -> {
                frameStarts = Scratch.atLeast(frameStarts, piece.count);
                frameEnds = Scratch.atLeast(frameEnds, piece.count);
                call.frames().find(piece, frameStarts, frameEnds);
                fill(piece, i -> (long) frameEnds[i] - frameStarts[i]);
            }
            default -> throw QueryException.invalidPlan(call.function() + " needs an argument");
        }
    }

    private void fill(Piece piece, IntToLongFunction word) {
        for (int i = 0; i < piece.count; i++) {
            words[i] = word.applyAsLong(i);
        }
    }

    private static long share(int part, int whole) {
        return Double.doubleToRawLongBits((double) part / whole);
    }

    private long tile(int row, int rowCount) {
        long tiles = call.function().count();
        long smallSize = rowCount / tiles;
        long largeTiles = rowCount % tiles;
        return 1 + (row < largeTiles * (smallSize + 1) ? row / (smallSize + 1) : (row - largeTiles) / smallSize);
    }

    @Override
    public Batch read(int from, int count) {
        return results.slice(from, count);
    }
}
