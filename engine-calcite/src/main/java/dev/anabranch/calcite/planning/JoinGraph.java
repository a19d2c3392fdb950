package dev.anabranch.calcite.planning;

import dev.anabranch.calcite.planning.PlannedJoin.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A tree of joins taken apart into members that may be joined in any order. The right input of an outer, semi, anti or
 * mark join is a member that is <em>attached</em> by that join to whatever has the columns that it reads.
 */
final class JoinGraph {
    /** An input of the tree, and the join that attaches it unless that is an inner one. */
    record Member(Node node, Op.@Nullable Join attachment) {}

    private final List<Member> members = new ArrayList<>();
    private final List<RexNode> conditions = new ArrayList<>();

    /** Columns that were computed between the joins, and now are above them. */
    private final Map<Integer, RexNode> computed = new LinkedHashMap<>();

    JoinGraph(Node joins) {
        add(joins);
    }

    /** Whether a node is a join that can be taken apart, or filters and computes on top of one. */
    static boolean isOpen(Node node) {
        Op op = node.op();
        if (op instanceof Op.Join join) {
            return join.kind() == Kind.INNER
                    || (join.kind() != Kind.FULL
                            && join.kind() != Kind.SCALAR
                            && join.expressions().stream().allMatch(Rexes::isMovable));
        } else if (op instanceof Op.Filter filter) {
            return isOpen(node.input()) && filter.conditions().stream().allMatch(Rexes::isMovable);
        }
        return op instanceof Op.Compute compute
                && !readsComputed(compute.reads(), node.input())
                && isOpen(node.input())
                && !compute.hasWindow()
                && compute.values().stream().allMatch(Rexes::isMovable);
    }

    /** Values that are computed from computed ones stay where they are: to inline them could multiply their size. */
    private static boolean readsComputed(ImmutableBitSet read, Node node) {
        return (node.op() instanceof Op.Compute compute
                        && compute.results().stream().anyMatch(read::get))
                || node.inputs().stream()
                        .anyMatch(input -> input.columnSet().intersects(read) && readsComputed(read, input));
    }

    private void add(Node node) {
        if (!isOpen(node)) {
            members.add(new Member(node, null));
            return;
        }
        add(node.input());
        if (node.op() instanceof Op.Filter filter) {
            conditions.addAll(Rexes.substituted(filter.conditions(), computed));
        } else if (node.op() instanceof Op.Compute compute) {
            compute.definitions().forEach((column, value) -> computed.put(column, Rexes.substituted(value, computed)));
        } else if (node.op() instanceof Op.Join join) {
            if (join.kind() == Kind.INNER || (join.kind() == Kind.SEMI && matchesOnce(node, join))) {
                add(node.right());
                conditions.addAll(Rexes.substituted(join.conditions(), computed));
            } else {
                members.add(new Member(node.right(), join.substituted(computed)));
            }
        }
    }

    private static boolean matchesOnce(Node node, Op.Join join) {
        return isUnique(
                node.right(),
                ImmutableBitSet.of(Equality.among(join.conditions(), node.input(), node.right()).stream()
                        .filter(Equality::linksColumns)
                        .map(Equality::rightColumn)
                        .toList()));
    }

    /** Whether it is certain that no two rows have the same values, none NULL, in these columns. */
    static boolean isUnique(Node node, ImmutableBitSet columns) {
        Op op = node.op();
        if (op instanceof Op.Source source) {
            return TableStatistics.isUnique(source, columns);
        } else if (op instanceof Op.Group group) {
            return group.isPlain() && columns.contains(ImmutableBitSet.of(group.keys()));
        }
        boolean repeatsRows = op instanceof Op.Combine
                || (op instanceof Op.Join join && join.kind().givesRight());
        return !repeatsRows && isUnique(node.input(), columns);
    }

    List<Member> members() {
        return members;
    }

    /** The conditions of the inner joins and filters. */
    List<RexNode> conditions() {
        return conditions;
    }

    Map<Integer, RexNode> computed() {
        return computed;
    }
}
