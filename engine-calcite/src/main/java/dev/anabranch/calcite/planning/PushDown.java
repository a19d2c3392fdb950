package dev.anabranch.calcite.planning;

import dev.anabranch.calcite.planning.PlannedJoin.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexVisitorImpl;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Moves conditions toward the tables, adds those that they imply, and makes inner joins of outer ones whose padding
 * they reject. A condition that may fail or is not deterministic stays where the query put it, behind its guards.
 */
final class PushDown {
    /** Stacked views can double a condition's size at each level. */
    private static final int MOST_GROWTH = 100;

    private final Columns columns;

    PushDown(Columns columns) {
        this.columns = columns;
    }

    Node apply(Node node) {
        return push(node, List.of());
    }

    /** Gives the node's rows that meet some conditions, all of which are movable. */
    private Node push(Node node, List<RexNode> conditions) {
        Op op = node.op();
        if (op instanceof Op.Filter filter) {
            return pushSome(node.input(), split(filter.conditions()), conditions);
        } else if (op instanceof Op.Join join) {
            return join(node.input(), join, node.right(), conditions);
        } else if (op instanceof Op.Combine combine) {
            return combine(node, combine, conditions);
        }
        List<RexNode> moving = new ArrayList<>();
        List<RexNode> staying = new ArrayList<>();
        for (RexNode condition : conditions) {
            below(op, condition).ifPresentOrElse(moving::add, () -> staying.add(condition));
        }
        return node.withInputs(input -> push(input, split(moving))).filter(new LinkedHashSet<>(staying));
    }

    private Node pushSome(Node input, List<RexNode> own, List<RexNode> fromAbove) {
        List<RexNode> moving = new ArrayList<>();
        List<RexNode> staying = new ArrayList<>();
        for (RexNode condition : own) {
            boolean moves = Rexes.isMovable(condition) || isKeyOf(input, condition);
            (moves ? moving : staying).add(condition);
        }
        moving.addAll(fromAbove);
        Node below = push(input, moving);
        if (!staying.isEmpty() && below.op() instanceof Op.Filter guards) {
            staying.addAll(0, guards.conditions());
            return below.input().filter(staying);
        }
        return below.filter(staying);
    }

    /** A key joins even if it may fail, for the alternative is to test every pair of rows. */
    private static boolean isKeyOf(Node node, RexNode condition) {
        if (!(node.op() instanceof Op.Join join && join.kind() == Kind.INNER)) {
            return false;
        }
        return Equality.between(condition, node.input(), node.right()).isPresent()
                || node.inputs().stream().anyMatch(input -> input.covers(condition) && isKeyOf(input, condition));
    }

    /** The condition on an operator's input that has the same effect, if there is one. */
    private static Optional<RexNode> below(Op op, RexNode condition) {
        ImmutableBitSet read = Rexes.columnsOf(condition);
        if (op instanceof Op.Compute compute && compute.isRepeatable()) {
            return Optional.of(Rexes.substituted(condition, compute.definitions()))
                    .filter(inlined ->
                            Rexes.isMovable(inlined) && inlined.nodeCount() <= condition.nodeCount() + MOST_GROWTH);
        }
        boolean passes =
                (op instanceof Op.Compute windows && windows.hasWindow() && keepsPartitionsWhole(windows, read))
                        || (op instanceof Op.Group group
                                && group.sets().stream()
                                        .allMatch(set -> !set.isEmpty() && set.containsAll(read.asList())))
                        || (op instanceof Op.Sort sort && !sort.hasLimit());
        return passes ? Optional.of(condition) : Optional.empty();
    }

    private static boolean keepsPartitionsWhole(Op.Compute windows, ImmutableBitSet read) {
        List<RexWindow> found = new ArrayList<>();
        new RexVisitorImpl<Void>(true) {
            @Override
            public Void visitOver(RexOver over) {
                found.add(over.getWindow());
                return super.visitOver(over);
            }
        }.visitEach(windows.values());
        return found.stream()
                .allMatch(window -> Rexes.columnsOf(window.partitionKeys.stream()
                                .filter(RexInputRef.class::isInstance)
                                .toList())
                        .contains(read));
    }

    private Node combine(Node node, Op.Combine combine, List<RexNode> conditions) {
        List<Node> inputs = new ArrayList<>();
        for (int i = 0; i < node.inputs().size(); i++) {
            Map<Integer, RexNode> fields = new HashMap<>();
            for (int j = 0; j < combine.results().size(); j++) {
                int result = combine.results().get(j);
                fields.put(
                        result,
                        columns.rex()
                                .ensureType(
                                        columns.ref(result).getType(),
                                        columns.ref(combine.fields().get(i).get(j)),
                                        false));
            }
            inputs.add(pushSome(node.inputs().get(i), Rexes.substituted(conditions, fields), List.of()));
        }
        return new Node(combine, inputs);
    }

    private Node join(Node left, Op.Join join, Node right, List<RexNode> fromAbove) {
        Kind kind = join.kind();
        if (kind.padsRight() && kind != Kind.SCALAR) {
            boolean keepsLeft = !rejectsNulls(fromAbove, right);
            boolean keepsRight = kind == Kind.FULL && !rejectsNulls(fromAbove, left);
            if (keepsRight && !keepsLeft) {
                return join(right, join.with(Kind.LEFT, join.conditions()), left, fromAbove);
            } else if (!keepsLeft) {
                return pushSome(left.join(Kind.INNER, right, List.of()), split(join.conditions()), fromAbove);
            }
            kind = keepsRight ? Kind.FULL : Kind.LEFT;
        }
        Set<RexNode> toLeft = new LinkedHashSet<>();
        Set<RexNode> toRight = new LinkedHashSet<>();
        Set<RexNode> on = new LinkedHashSet<>();
        List<RexNode> above = new ArrayList<>();
        boolean dropsLeft = kind == Kind.INNER || kind == Kind.SEMI;
        for (RexNode condition : split(join.conditions())) {
            boolean moves = Rexes.isMovable(condition) && kind != Kind.FULL;
            (moves && dropsLeft && left.covers(condition) ? toLeft : moves && right.covers(condition) ? toRight : on)
                    .add(condition);
        }
        for (RexNode condition : fromAbove) {
            if (kind != Kind.FULL && left.covers(condition)) {
                toLeft.add(condition);
            } else if (kind == Kind.INNER) {
                (right.covers(condition) ? toRight : on).add(condition);
            } else {
                above.add(condition);
            }
        }
        if (kind != Kind.FULL) {
            toRight.addAll(implied(on, toLeft, left, right));
        }
        if (dropsLeft) {
            toLeft.addAll(implied(on, toRight, right, left));
        }
        return push(left, List.copyOf(toLeft))
                .join(join.with(kind, on), push(right, List.copyOf(toRight)))
                .filter(above);
    }

    private static boolean rejectsNulls(List<RexNode> conditions, Node padded) {
        return conditions.stream().anyMatch(condition -> Strong.isNotTrue(condition, padded.columnSet()));
    }

    /** What a row of one side must meet to find a partner, given the join's conditions and those on the other side. */
    private List<RexNode> implied(Set<RexNode> on, Set<RexNode> onOther, Node other, Node side) {
        List<RexNode> implied = new ArrayList<>();
        for (RexNode condition : on) {
            if (condition.isA(SqlKind.OR)) {
                partOn(side, condition).ifPresent(implied::add);
            }
            Equality.between(condition, other, side)
                    .filter(Equality::linksColumns)
                    .ifPresent(link -> {
                        onOther.stream()
                                .filter(each -> comparesWithConstants(each, link.leftColumn()))
                                .forEach(each -> implied.add(Rexes.replaced(each, ref -> link.right())));
                    });
            for (int column : Rexes.columnsOf(condition)) {
                if (isPadded(side, column) && Strong.isNotTrue(condition, ImmutableBitSet.of(column))) {
                    implied.add(columns.call(SqlStdOperatorTable.IS_NOT_NULL, columns.ref(column)));
                }
            }
        }
        return implied;
    }

    /** Whether a column comes from the padded side of an outer join, which to reject its NULLs would make inner. */
    private static boolean isPadded(Node node, int column) {
        if (!node.has(column) || node.op() instanceof Op.Group) {
            return false;
        }
        return (node.op() instanceof Op.Join join
                        && (join.kind() == Kind.FULL
                                || (join.kind() == Kind.LEFT && node.right().has(column))))
                || node.inputs().stream().anyMatch(input -> isPadded(input, column));
    }

    private static boolean comparesWithConstants(RexNode condition, int column) {
        if (condition.isA(SqlKind.OR)) {
            return ((RexCall) condition).operands.stream().allMatch(each -> comparesWithConstants(each, column));
        }
        return (condition.isA(SqlKind.BINARY_COMPARISON) || condition.isA(SqlKind.SEARCH))
                && Rexes.isMovable(condition)
                && Rexes.columnsOf(condition).equals(ImmutableBitSet.of(column))
                && ((RexCall) condition)
                        .operands.stream().allMatch(each -> each instanceof RexInputRef || RexUtil.isConstant(each));
    }

    /** Of {@code (a AND x) OR (b AND y)}, the {@code a OR b} that reads only this side. */
    private Optional<RexNode> partOn(Node side, RexNode alternatives) {
        List<RexNode> parts = new ArrayList<>();
        for (RexNode alternative : RelOptUtil.disjunctions(alternatives)) {
            List<RexNode> here = RelOptUtil.conjunctions(alternative).stream()
                    .filter(each -> side.covers(each) && Rexes.isMovable(each))
                    .toList();
            if (here.isEmpty()) {
                return Optional.empty();
            }
            parts.add(RexUtil.composeConjunction(columns.rex(), here));
        }
        return Optional.of(RexUtil.composeDisjunction(columns.rex(), parts));
    }

    /** The conditions in their smallest parts, with what all branches of an OR have in common as parts of their own. */
    private List<RexNode> split(List<RexNode> conditions) {
        List<RexNode> parts = new ArrayList<>();
        for (RexNode condition : conditions) {
            for (RexNode part : RelOptUtil.conjunctions(condition)) {
                RexNode plain = part instanceof RexCall call
                        ? RelOptUtil.collapseExpandedIsNotDistinctFromExpr(call, columns.rex())
                        : part;
                boolean mayFactor = plain.isA(SqlKind.OR) && Rexes.isMovable(plain);
                parts.addAll(RelOptUtil.conjunctions(mayFactor ? RexUtil.pullFactors(columns.rex(), plain) : plain));
            }
        }
        return parts;
    }
}
