package dev.anabranch.window;

import dev.anabranch.error.QueryException;
import dev.anabranch.function.WindowFunction;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.SharedWork;
import dev.anabranch.operator.Step;
import dev.anabranch.operator.WaitReason;
import dev.anabranch.sort.RangeReader;
import dev.anabranch.sort.SortedRanges;
import dev.anabranch.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the output lanes of one window share: the work of ordering its rows, and then its blocks. Thread-safe. */
final class WindowRun {
    private final OperatorContext context;
    private final BoundWindow window;
    private final SortedRanges ranges;
    private final OrderedRows rows;
    private final List<FoldTree> trees = new ArrayList<>();
    private final List<Function<Piece, WindowColumn>> columns = new ArrayList<>();
    private final AtomicInteger claimed = new AtomicInteger();
    private @Nullable SharedWork folding;

    WindowRun(OperatorContext context, BoundWindow window, SortedRanges ranges) {
        this.context = context;
        this.window = window;
        this.ranges = ranges;
        rows = new OrderedRows(ranges, window, context.memory());
        window.calls().forEach(call -> columns.add(column(call)));
    }

    /** How a lane makes a function's column. */
    private Function<Piece, WindowColumn> column(BoundWindow.Call call) {
        WindowFunction.Kind kind = call.function().kind();
        if (call.value() == BoundWindow.NONE) {
            return piece -> new Ranking(call, piece);
        }
        return switch (kind) {
            case LAG, LEAD -> {
                long later = kind == WindowFunction.Kind.LEAD
                        ? call.function().count()
                        : -call.function().count();
                yield piece -> new PickedValue(call, piece, PickedValue.shifted(later));
            }
            case FIRST_VALUE, LAST_VALUE ->
                piece -> new PickedValue(
                        call,
                        piece,
                        PickedValue.edge(call.frames().finder(piece), kind == WindowFunction.Kind.FIRST_VALUE));
            case MIN, MAX -> {
                Function<Piece, SlidingFold> sliding = sliding(call);
                yield piece -> new PickedValue(call, piece, sliding.apply(piece)::pickExtremes);
            }
            case COUNT, SUM, AVG -> {
                Function<Piece, SlidingFold> sliding = sliding(call);
                Type value = rows.schema().column(call.value()).type();
                yield piece -> new Totals(call.function(), value, piece, sliding.apply(piece), context.fuseAfterRows());
            }
            default -> throw QueryException.invalidPlan(call.function() + " takes no argument");
        };
    }

    private Function<Piece, SlidingFold> sliding(BoundWindow.Call call) {
        FoldTree tree = new FoldTree(rows, call);
        if (!call.frames().hasAtMost(context.batchRows())) {
            trees.add(tree);
        }
        return piece -> new SlidingFold(
                tree,
                Fold.of(call.function().kind(), piece.cursor(call.value())),
                call.frames().finder(piece));
    }

    OrderedRows rows() {
        return rows;
    }

    long workingBytes(int rowCount) {
        return (long) window.workingBytesPerRow() * rowCount;
    }

    List<WindowColumn> newColumns(Piece piece) {
        return columns.stream().map(column -> column.apply(piece)).toList();
    }

    /** Like {@link SharedWork#help}, for all that comes before the first output. A range is dealt with in one step. */
    @Nullable
    Step help(RangeReader reader) {
        Step step = reader.advance();
        if (step == null) {
            rows.add(reader.number(), new PackedRange(reader.chunk(), ranges, window, context.batchRows()));
            reader.release();
            return Step.YIELD;
        } else if (step != Step.Status.DONE) {
            return step;
        }
        return rows.completion().isDone() ? folding().help() : Step.await(rows.completion(), WaitReason.BARRIER);
    }

    private synchronized SharedWork folding() {
        if (folding == null) {
            folding = new SharedWork(trees.stream()
                    .flatMap(tree -> tree.phases(context.memory()).stream())
                    .toList());
        }
        return folding;
    }

    int claimBlock() {
        return claimed.getAndIncrement();
    }
}
