package dev.anabranch.window;

import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.Step;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.Vector;
import java.util.List;
import java.util.stream.IntStream;

/** One lane of a window's output. It helps to order the rows, then claims pieces of that order as its splits. */
final class WindowOutput implements Operator {
    private static final int NONE = -1;

    private final WindowRun run;
    private final Piece piece;
    private final List<WindowColumn> functions;
    private final int[] passedColumns;
    private final BatchBuffer passed;
    private int split = NONE;
    private int next;

    WindowOutput(OperatorContext context, WindowRun run) {
        this.run = run;
        piece = new Piece(run.rows(), Math.min(context.batchRows(), run.rows().count()));
        functions = run.newColumns(piece.capacity());
        passedColumns = IntStream.range(0, context.inputSchema(0).size()).toArray();
        passed = new BatchBuffer(context.inputSchema(0));
    }

    @Override
    public Step step() {
        if (split == NONE) {
            return claim();
        } else if (next < piece.count) {
            return Step.emit(read());
        }
        Step end = new Step.SplitBoundary(split, true);
        split = NONE;
        return end;
    }

    private Step claim() {
        Step helping = run.help();
        if (helping != null) {
            return helping;
        }
        split = run.claimSplit();
        long first = (long) split * piece.capacity();
        if (first >= run.rows().count()) {
            return Step.DONE;
        }
        piece.moveTo((int) first, (int) Math.min(piece.capacity(), run.rows().count() - first));
        functions.forEach(function -> function.compute(piece));
        next = 0;
        return new Step.SplitBoundary(split, false);
    }

    private Batch read() {
        Batch rows = run.rows().store().read(passedColumns, piece.addresses, next, piece.count - next, passed);
        int count = rows.rowCount();
        Vector[] results = new Vector[functions.size()];
        for (int i = 0; i < results.length; i++) {
            Batch result = functions.get(i).read(next, count);
            results[i] = result.column(0);
            count = result.rowCount();
        }
        next += count;
        return rows.slice(0, count).beside(Batch.of(count, results));
    }
}
