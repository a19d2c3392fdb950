package dev.anabranch.window;

import dev.anabranch.error.QueryException;
import dev.anabranch.function.WindowFunction;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;

/** The functions that depend only on where a row stands among its partition and its peers. */
final class Ranking implements WindowColumn {
    private final BoundWindow.Call call;
    private final Piece piece;
    private final Frames.Finder frames;
    private long[] words = Scratch.NO_LONGS;

    Ranking(BoundWindow.Call call, Piece piece) {
        this.call = call;
        this.piece = piece;
        frames = call.frames().finder(piece);
    }

    static Type typeOf(WindowFunction.Kind kind) {
        return kind == WindowFunction.Kind.PERCENT_RANK || kind == WindowFunction.Kind.CUME_DIST
                ? Type.DOUBLE
                : Type.BIGINT;
    }

    @Override
    public void compute() {
        words = Scratch.atLeast(words, piece.count);
        long[] starts = piece.partitions.starts();
        switch (call.function().kind()) {
            case ROW_NUMBER -> {
                for (int i = 0; i < piece.count; i++) {
                    words[i] = piece.first + i - starts[i] + 1;
                }
            }
            case RANK -> subtract(piece.peers.starts(), starts, 1);
            case DENSE_RANK -> piece.listDenseRanks(words);
            case PERCENT_RANK -> shares(piece.peers.starts(), 1);
            case CUME_DIST -> shares(piece.peers.ends(), 0);
            case NTILE -> {
                long[] ends = piece.partitions.ends();
                for (int i = 0; i < piece.count; i++) {
                    words[i] = tile(piece.first + i - starts[i], ends[i] - starts[i]);
                }
            }
            case COUNT -> {
                frames.find();
                subtract(frames.ends, frames.starts, 0);
            }
            default -> throw QueryException.invalidPlan(call.function() + " needs an argument");
        }
    }

    private void subtract(long[] positions, long[] origins, int plus) {
        for (int i = 0; i < piece.count; i++) {
            words[i] = positions[i] - origins[i] + plus;
        }
    }

    /** How far into its partition, less some rows, each position lies. */
    private void shares(long[] positions, int fewerRows) {
        long[] starts = piece.partitions.starts();
        long[] ends = piece.partitions.ends();
        for (int i = 0; i < piece.count; i++) {
            double whole = (double) Math.max(1, ends[i] - starts[i] - fewerRows);
            words[i] = Double.doubleToRawLongBits((double) (positions[i] - starts[i]) / whole);
        }
    }

    private long tile(long row, long rowCount) {
        long tiles = call.function().count();
        long smallSize = rowCount / tiles;
        long largeTiles = rowCount % tiles;
        return 1 + (row < largeTiles * (smallSize + 1) ? row / (smallSize + 1) : (row - largeTiles) / smallSize);
    }

    @Override
    public Batch read(int from, int count) {
        return Batch.of(
                count, Vector.of(call.output().type(), Storage.of(words)).from(from));
    }
}
