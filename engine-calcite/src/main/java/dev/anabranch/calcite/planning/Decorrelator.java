package dev.anabranch.calcite.planning;

import dev.anabranch.calcite.planning.PlannedJoin.Kind;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.util.ImmutableBitSet;

/** Joins to an outer query's rows a tree that reads their columns. */
final class Decorrelator {
    private final Columns columns;
    private final Node plainOuter;

    /** {@code plainOuter} has the outer rows, or more, before other sub-queries were joined to them. */
    Decorrelator(Columns columns, Node plainOuter) {
        this.columns = columns;
        this.plainOuter = plainOuter;
    }

    /** Rows that are the same when {@link Lifting} reads them a second time. */
    static Node steady(Node outer) {
        return outer.isRepeatable() ? outer : outer.apply(new Op.Once(new Object(), outer.columns()));
    }

    Node join(Node outer, Kind kind, Node query) {
        return join(outer, new Op.Join(kind, List.of(), List.of(), List.of()), query);
    }

    Node join(Node outer, Op.Join join, Node query) {
        Lifting.Lifted lifted = lifting(outer, query).lift(query);
        if (join.kind() == Kind.INNER) {
            // In a filter, a condition that may fail keeps its place behind the others.
            return outer.join(join, lifted.node()).filter(lifted.conditions());
        }
        boolean needsOneRow = !join.kind().givesRight() && lifted.conditions().isEmpty();
        return outer.join(
                join.with(join.kind(), lifted.conditions()),
                needsOneRow ? lifted.node().apply(new Op.Sort(List.of(), null, columns.number(1))) : lifted.node());
    }

    /** Each outer row beside the only row of a query, or beside NULLs. */
    Node scalar(Node outer, Node query) {
        Deque<Op> above = new ArrayDeque<>();
        Node below = query;
        for (; below.op() instanceof Op.Compute compute && !compute.hasWindow(); below = below.input()) {
            above.push(compute);
        }
        if (!(below.op() instanceof Op.Group total && total.isTotal())) {
            return join(outer, Kind.SCALAR, query);
        } else if (!query.outerColumns().intersects(outer.columnSet())) {
            return outer.join(Kind.INNER, query, List.of());
        }
        Node joined = lifting(outer, query).joinTotals(outer, below, UnaryOperator.identity());
        for (Op compute : above) {
            joined = joined.apply(compute);
        }
        return joined;
    }

    private Lifting lifting(Node outer, Node query) {
        ImmutableBitSet read = query.outerColumns().intersect(outer.columnSet());
        return new Lifting(columns, plainOuter.columnSet().contains(read) ? plainOuter : outer, read);
    }
}
