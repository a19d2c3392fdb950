package dev.anabranch.window;

import dev.anabranch.error.QueryException;
import dev.anabranch.function.WindowFunction;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.SharedWork;
import dev.anabranch.operator.Step;
import dev.anabranch.sort.SortedRanges;
import dev.anabranch.store.RowStore;
import dev.anabranch.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** What the output lanes of one window share: the work of ordering its rows, and then its splits. Thread-safe. */
final class WindowRun {
    private final OperatorContext context;
    private final SortedRanges ranges;
    private final OrderedRows rows;
    private final List<FoldTree> trees = new ArrayList<>();
    private final List<IntFunction<WindowColumn>> columns = new ArrayList<>();
    private final AtomicInteger claimed = new AtomicInteger();
    private @Nullable SharedWork ordering;

    WindowRun(OperatorContext context, BoundWindow window, SortedRanges ranges, int partitionKeys) {
        this.context = context;
        this.ranges = ranges;
        rows = new OrderedRows(ranges, partitionKeys, context.memory());
        window.calls().forEach(call -> columns.add(column(call)));
    }

    /** How a lane makes a function's column for pieces of some size. */
    private IntFunction<WindowColumn> column(BoundWindow.Call call) {
        RowStore store = rows.store();
        WindowFunction.Kind kind = call.function().kind();
        if (call.value() == BoundWindow.NONE) {
            return size -> new Ranking(call, size);
        }
        return switch (kind) {
            case LAG, LEAD -> {
                long later = kind == WindowFunction.Kind.LEAD
                        ? call.function().count()
                        : -call.function().count();
                yield size -> new PickedValue(call, store, size, PickedValue.shifted(later));
            }
            case FIRST_VALUE, LAST_VALUE ->
                size -> new PickedValue(
                        call,
                        store,
                        size,
                        PickedValue.edge(call.frames(), kind == WindowFunction.Kind.FIRST_VALUE, size));
            case MIN, MAX -> {
                FoldTree tree = tree(new Fold.Extreme(store, call.value(), kind == WindowFunction.Kind.MAX));
                yield size ->
                        new PickedValue(call, store, size, new SlidingFold(tree, call.frames(), size)::pickExtremes);
            }
            case COUNT -> totals(call, tree(new Fold.Count(store, call.value())));
            case SUM, AVG -> totals(call, tree(new Fold.Sum(store, call.value())));
            default -> throw QueryException.invalidPlan(call.function() + " takes no argument");
        };
    }

    private IntFunction<WindowColumn> totals(BoundWindow.Call call, FoldTree tree) {
        Type value = rows.store().layout().type(call.value());
        return size -> new Totals(
                call.function(), value, new SlidingFold(tree, call.frames(), size), size, context.fuseAfterRows());
    }

    private FoldTree tree(Fold fold) {
        FoldTree tree = new FoldTree(rows, fold, context.memory());
        trees.add(tree);
        return tree;
    }

    OrderedRows rows() {
        return rows;
    }

    List<WindowColumn> newColumns(int capacity) {
        return columns.stream().map(column -> column.apply(capacity)).toList();
    }

    /** Like {@link SharedWork#help}, for all that comes before the first output. */
    @Nullable
    Step help() {
        Step cutting = ranges.cutting().help();
        return cutting != null ? cutting : ordering().help();
    }

    private synchronized SharedWork ordering() {
        if (ordering == null) {
            List<SharedWork.Phase> phases = new ArrayList<>(rows.phases());
            trees.forEach(tree -> phases.addAll(tree.phases()));
            ordering = new SharedWork(phases);
        }
        return ordering;
    }

    int claimSplit() {
        return claimed.getAndIncrement();
    }
}
