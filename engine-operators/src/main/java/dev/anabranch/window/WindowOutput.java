package dev.anabranch.window;

import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.Step;
import dev.anabranch.sort.RangeReader;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Vector;
import java.util.List;
import java.util.stream.IntStream;

/** One lane of a window's output. It helps to order the rows, then claims blocks of that order as its splits. */
final class WindowOutput implements Operator {
    private static final int NONE = -1;

    private final OperatorContext context;
    private final WindowRun run;
    private final RangeReader reader;
    private final Piece piece;
    private final List<WindowColumn> functions;
    private final int[] passedColumns;
    private boolean isOrdered;
    private int split = NONE;
    private int computed;
    private int next;
    private long reservedBytes;

    WindowOutput(OperatorContext context, WindowRun run, RangeReader reader) {
        this.context = context;
        this.run = run;
        this.reader = reader;
        piece = new Piece(run.rows());
        functions = run.newColumns(piece);
        passedColumns = IntStream.range(0, context.inputSchema(0).size()).toArray();
    }

    @Override
    public Step step() {
        if (split == NONE) {
            return claim();
        } else if (computed < functions.size()) {
            functions.get(computed++).compute();
            return Step.YIELD;
        } else if (next < piece.count) {
            return Step.emit(read());
        }
        Step end = new Step.SplitBoundary(split, true);
        split = NONE;
        return end;
    }

    private Step claim() {
        Step helping = isOrdered ? null : run.help(reader);
        if (helping != null) {
            return helping;
        }
        isOrdered = true;
        split = run.claimBlock();
        if (split >= run.rows().blockCount()) {
            return Step.DONE;
        }
        piece.moveTo(split);
        long grown = Math.max(0, piece.retainedBytes() + run.workingBytes(piece.count) - reservedBytes);
        context.memory().reserve(grown);
        reservedBytes += grown;
        computed = 0;
        next = 0;
        return new Step.SplitBoundary(split, false);
    }

    private Batch read() {
        int count = Math.min(context.batchRows(), piece.count - next);
        Vector[] results = new Vector[functions.size()];
        for (int i = 0; i < results.length; i++) {
            Batch result = functions.get(i).read(next, count);
            results[i] = result.column(0);
            count = result.rowCount();
        }
        Batch rows = piece.batch().project(passedColumns).slice(next, count);
        next += count;
        return rows.beside(Batch.of(count, results));
    }

    @Override
    public void close() {
        reader.close();
        context.memory().release(reservedBytes);
    }
}
