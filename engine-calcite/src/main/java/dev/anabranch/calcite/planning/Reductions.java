package dev.anabranch.calcite.planning;

import dev.anabranch.calcite.planning.PlannedJoin.Kind;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Adds semi joins that drop early the rows which a later join would drop: below an aggregate, of whose groups the join
 * wants few, and before a join on several keys, one of which has few values. A decorrelated aggregate is the usual
 * case. It would otherwise be computed for every key, not only for those of the outer rows.
 *
 * <p>A table that was reduced for such a reason is reduced alike wherever else the query allows it, so that
 * {@link Sharing} finds twins and the table is read once.
 */
final class Reductions {
    private static final double MOST_SHARE_KEPT = 0.25;
    private static final double FEWEST_ROWS = 1_000;

    private final Columns columns;
    private final Estimates estimates;

    /** The tables that have been reduced whole, each with the position of the column. */
    private final Set<List<Object>> reducedScans = new HashSet<>();

    Reductions(Columns columns, Estimates estimates) {
        this.columns = columns;
        this.estimates = estimates;
    }

    Node apply(Node plan) {
        Node once = reduceAll(plan);
        return reducedScans.isEmpty() ? once : reduceAll(once);
    }

    private Node reduceAll(Node original) {
        Node node = estimates.standsFor(original.withInputs(this::reduceAll), original);
        if (!(node.op() instanceof Op.Join join) || join.kind() == Kind.FULL) {
            return node;
        }
        List<Equality> keys = Equality.among(join.conditions(), node.input(), node.right());
        Node right = reduce(
                node.right(),
                node.input(),
                keys.stream().map(Equality::mirrored).toList());
        boolean dropsLeft = join.kind() == Kind.INNER
                || (join.kind() == Kind.SEMI && !(node.input().op() instanceof Op.Source));
        Node left = dropsLeft ? reduce(node.input(), node.right(), keys) : node.input();
        return left.equals(node.input()) && right.equals(node.right())
                ? node
                : estimates.standsFor(left.join(join, right), original);
    }

    /** Reduces one side of a join by the first key that is worth it. Each key has that side's column on the left. */
    private Node reduce(Node side, Node other, List<Equality> keys) {
        if (estimates.rows(side) < FEWEST_ROWS && side.op() instanceof Op.Source) {
            return side;
        }
        Node best = side;
        double leastKept = MOST_SHARE_KEPT;
        for (Equality key : keys) {
            if (key.linksColumns()) {
                Origin.Place wanted = estimates.supplier(other, key.rightColumn());
                double kept = estimates.fewest(other, key.rightColumn()).distinct()
                        / estimates.fewest(side, key.leftColumn()).distinct();
                if (kept < leastKept && wanted.node().isRepeatable()) {
                    Node reduced = reduce(side, key.leftColumn(), wanted, keys.size() > 1);
                    if (!reduced.equals(side)) {
                        best = reduced;
                        leastKept = kept;
                    }
                }
            }
        }
        return best;
    }

    /** Follows a column down to where it starts. {@code savesWork} says whether the way there had any to save. */
    private Node reduce(Node node, int column, Origin.Place wanted, boolean savesWork) {
        Node next = inputWith(node, column);
        if (node.op() instanceof Op.Join join
                && join.kind() == Kind.SEMI
                && join.reads().get(column)) {
            return node;
        } else if (next != null) {
            boolean saves = savesWork || node.op() instanceof Op.Group;
            return node.withInputs(input -> input.equals(next) ? reduce(input, column, wanted, saves) : input);
        } else if (estimates.rows(node) < FEWEST_ROWS
                || estimates.rows(wanted.node()) > MOST_SHARE_KEPT * estimates.rows(node)) {
            return node;
        }
        Optional<List<Object>> scan = node.op() instanceof Op.Source source
                ? Optional.of(
                        List.of(source.rel().getRelDigest(), source.fields().indexOf(column)))
                : Optional.empty();
        if (!savesWork && scan.filter(reducedScans::contains).isEmpty()) {
            return node;
        }
        scan.ifPresent(reducedScans::add);
        Columns.Copy values = columns.copy(wanted.node());
        return node.join(Kind.SEMI, values.node(), List.of(columns.equal(column, values.of(wanted.column()))));
    }

    /** The input from which rows may be dropped instead, by their values of this column. */
    private static @Nullable Node inputWith(Node node, int column) {
        Op op = node.op();
        if (op instanceof Op.Join join
                && join.kind() == Kind.INNER
                && node.right().has(column)) {
            return node.right();
        }
        boolean passes = (op instanceof Op.Join join && join.kind() != Kind.FULL)
                || (op instanceof Op.Group group && group.isPlain())
                || (op instanceof Op.Compute compute && !compute.hasWindow())
                || (op instanceof Op.Filter && !(node.input().op() instanceof Op.Source));
        return passes && node.input().has(column) ? node.input() : null;
    }
}
