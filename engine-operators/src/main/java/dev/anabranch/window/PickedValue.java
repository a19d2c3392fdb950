package dev.anabranch.window;

import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.VectorBuffer;

/** The functions whose result is the value in one other row: lag, lead, first and last value, minimum and maximum. */
final class PickedValue implements WindowColumn {
    static final long NONE = -1;

    /** Text past which a batch of results is closed early. */
    private static final int BATCH_TEXT_BYTES = 256 << 10;

    /** Lists the position of the row that each row of a piece picks, or {@link #NONE}. */
    @FunctionalInterface
    interface Picker {
        void pick(Piece piece, long[] positions);
    }

    private final Piece piece;
    private final ColumnCursor column;
    private final int otherwise;
    private final Picker picker;
    private final VectorBuffer chosen;
    private long[] picked = Scratch.NO_LONGS;
    private int[] rows = Scratch.NO_INTS;

    PickedValue(BoundWindow.Call call, Piece piece, Picker picker) {
        this.piece = piece;
        this.picker = picker;
        column = piece.cursor(call.value());
        otherwise = call.otherwise();
        chosen = new VectorBuffer(call.output().type());
    }

    /** Picks the row this many later in the partition. */
    static Picker shifted(long rows) {
        return (piece, positions) -> {
            long[] limits = rows < 0 ? piece.partitions.starts() : piece.partitions.ends();
            for (int i = 0; i < piece.count; i++) {
                long position = piece.first + i;
                boolean exists = rows < 0 ? rows >= limits[i] - position : rows < limits[i] - position;
                positions[i] = exists ? position + rows : NONE;
            }
        };
    }

    /** Picks the first or the last row of the frame. */
    static Picker edge(Frames.Finder frames, boolean isFirst) {
        return (piece, positions) -> {
            frames.find();
            long[] starts = frames.starts;
            long[] ends = frames.ends;
            for (int i = 0; i < piece.count; i++) {
                positions[i] = starts[i] == ends[i] ? NONE : isFirst ? starts[i] : ends[i] - 1;
            }
        };
    }

    @Override
    public void compute() {
        picked = Scratch.atLeast(picked, piece.count);
        picker.pick(piece, picked);
    }

    @Override
    public Batch read(int from, int count) {
        chosen.clear();
        rows = Scratch.atLeast(rows, count);
        while (chosen.size() < count && chosen.textBytes() < BATCH_TEXT_BYTES) {
            int row = from + chosen.size();
            if (picked[row] != NONE) {
                copyFromOneBlock(row, chosen.type().isBytes() ? row + 1 : from + count);
            } else if (otherwise == BoundWindow.NONE) {
                chosen.appendNull();
            } else {
                chosen.append(piece.batch().column(otherwise), row);
            }
        }
        return Batch.of(chosen.size(), chosen.vector());
    }

    private void copyFromOneBlock(int from, int to) {
        ColumnCursor.Values values = column.at(picked[from]);
        int count = 0;
        for (int i = from; i < to && values.has(picked[i]); i++) {
            rows[count++] = values.rowAt(picked[i]);
        }
        chosen.append(values.vector, rows, 0, count);
    }
}
