package dev.anabranch.window;

import dev.anabranch.store.Address;
import dev.anabranch.store.RowStore;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.VectorBuffer;
import java.util.List;
import java.util.stream.IntStream;

/** The functions whose result is the value in one other row: lag, lead, first and last value, minimum and maximum. */
final class PickedValue implements WindowColumn {
    /** Lists the address of the row that each row of a piece picks, or {@link Address#NONE}. */
    @FunctionalInterface
    interface Picker {
        void pick(Piece piece, int[] addresses);
    }

    private final RowStore store;
    private final Picker picker;
    private final int[] columns;
    private final int[] picked;
    private final boolean[] isMissing;
    private final BatchBuffer candidates;
    private final VectorBuffer chosen;

    PickedValue(BoundWindow.Call call, RowStore store, int capacity, Picker picker) {
        this.store = store;
        this.picker = picker;
        columns = IntStream.of(call.value(), call.otherwise())
                .filter(column -> column != BoundWindow.NONE)
                .toArray();
        picked = new int[capacity];
        isMissing = new boolean[capacity];
        Type type = call.output().type();
        candidates =
                new BatchBuffer(Schema.of(List.of(Column.nullable("value", type), Column.nullable("otherwise", type))
                        .subList(0, columns.length)));
        chosen = new VectorBuffer(type);
    }

    /** Picks the row this many later in the partition. */
    static Picker shifted(long rows) {
        return (piece, addresses) -> {
            for (int i = 0; i < piece.count; i++) {
                int position = piece.first + i;
                boolean exists =
                        rows >= piece.partitionStarts[i] - position && rows < piece.partitionEnds[i] - position;
                addresses[i] = exists ? piece.rows.address(position + (int) rows) : Address.NONE;
            }
        };
    }

    /** Picks the first or the last row of the frame. */
    static Picker edge(Frames frames, boolean isFirst, int capacity) {
        int[] starts = new int[capacity];
        int[] ends = new int[capacity];
        return (piece, addresses) -> {
            frames.find(piece, starts, ends);
            for (int i = 0; i < piece.count; i++) {
                addresses[i] =
                        starts[i] == ends[i] ? Address.NONE : piece.rows.address(isFirst ? starts[i] : ends[i] - 1);
            }
        };
    }

    /** A row that picks none reads itself, which is where its default lies. */
    @Override
    public void compute(Piece piece) {
        picker.pick(piece, picked);
        for (int i = 0; i < piece.count; i++) {
            isMissing[i] = picked[i] == Address.NONE;
            picked[i] = isMissing[i] ? piece.addresses[i] : picked[i];
        }
    }

    @Override
    public Batch read(int from, int count) {
        Batch read = store.read(columns, picked, from, count, candidates);
        chosen.clear();
        for (int row = 0, runStart = 0; row <= read.rowCount(); row++) {
            if (row == read.rowCount() || isMissing[from + row]) {
                chosen.append(read.column(0), null, runStart, row - runStart);
                runStart = row + 1;
                if (row < read.rowCount()) {
                    appendDefault(read, row);
                }
            }
        }
        return Batch.of(read.rowCount(), chosen.vector());
    }

    private void appendDefault(Batch read, int row) {
        if (columns.length == 1) {
            chosen.appendNull();
        } else {
            chosen.append(read.column(1), row);
        }
    }
}
