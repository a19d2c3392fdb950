package dev.anabranch.planner;

import dev.anabranch.aggregate.AggregateDefinition;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.expression.Expression;
import dev.anabranch.join.HashJoinDefinition;
import dev.anabranch.join.JoinDefinition;
import dev.anabranch.join.JoinSpec;
import dev.anabranch.join.NestedLoopJoinDefinition;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.scan.ScanDefinition;
import dev.anabranch.stream.FilterDefinition;
import dev.anabranch.stream.LimitDefinition;
import dev.anabranch.stream.ProjectDefinition;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Chooses which input of a join is stored and which streams past it. */
final class JoinSides {
    private static final double UNKNOWN = Double.POSITIVE_INFINITY;
    private static final double FEW_STORED_ROWS = 64;
    private static final double PAIRS_WORTH_SPREADING = 1 << 20;
    private static final double ROWS_OF_MANY_SPLITS = 1 << 22;

    /** What a stored row takes beside its columns: a link and its share of the index. */
    private static final int SPARE_WORDS = 3;

    private static final double FEW_STORED_WORDS = 1 << 17;
    private static final double LEAST_GAIN = 4;

    private JoinSides() {}

    /**
     * A hash join stores the right input, as the host wrote it, unless that is a table which expects to give several
     * times as much as the left can.
     */
    static PlanNode ofHash(PlanNode.Apply join, JoinSpec spec) {
        PlanNode left = join.inputs().get(0);
        PlanNode right = join.inputs().get(1);
        double words = Math.max(FEW_STORED_WORDS, LEAST_GAIN * mostRows(left) * wordsPerRow(left));
        boolean swaps = spec.kind().mirrorsByHash()
                && givesMoreThan(right, List.of(), words / wordsPerRow(right))
                && !hasExchange(left)
                && left.schema().columns().stream()
                        .allMatch(column -> !right.schema().contains(column.name())
                                || isSameOnBothSides(column, right.schema(), spec));
        return swaps ? inPlaceOf(join, new HashJoinDefinition(spec.mirrored()), right, left) : join;
    }

    private static int wordsPerRow(PlanNode node) {
        return node.schema().size() + SPARE_WORDS;
    }

    /** Whether a node reads a table which says that more than so many of its rows pass the node and these conditions. */
    private static boolean givesMoreThan(PlanNode node, List<Expression> conditions, double rows) {
        return switch (node instanceof PlanNode.Apply apply ? apply.definition() : null) {
            case ProjectDefinition _
            when conditions.isEmpty() -> givesMoreThan(node.inputs().get(0), conditions, rows);
            case FilterDefinition filter
            when conditions.isEmpty() ->
                givesMoreThan(node.inputs().get(0), filter.condition().conjuncts(), rows);
            case ScanDefinition scan -> {
                double all = scan.source().rowCount().orElse(0);
                yield all > rows
                        && Stream.concat(conditions.stream(), scan.filters().stream())
                                .distinct()
                                .reduce(Expression::and)
                                .map(condition -> all
                                                * scan.source()
                                                        .selectivity(condition)
                                                        .orElse(0)
                                        > rows)
                                .orElse(true);
            }
            case null, default -> false;
        };
    }

    /** Whether it makes no difference which input gives a column that both have. Equal doubles can differ in sign. */
    private static boolean isSameOnBothSides(Column column, Schema right, JoinSpec spec) {
        String name = column.name();
        return !spec.kind().padsLeft()
                && !spec.kind().padsRight()
                && !column.type().isDouble()
                && right.column(name).equals(column)
                && spec.keys().stream()
                        .anyMatch(key -> key.left().equals(name) && key.right().equals(name));
    }

    /**
     * Nested loops store the outer, left input unless the right is known to be smaller, so that a few outer rows leave the
     * inner input on all its lanes. The streaming input is dealt out if each of its rows may meet many, unless
     * it has enough splits to keep the lanes even.
     */
    static PlanNode ofLoops(PlanNode.Apply join, JoinSpec spec) {
        PlanNode left = join.inputs().get(0);
        PlanNode right = join.inputs().get(1);
        boolean swaps = mostRows(right) >= mostRows(left) && !hasExchange(left) && !hasExchange(right);
        PlanNode streamed = swaps ? right : left;
        PlanNode stored = swaps ? left : right;
        if (mostRows(stored) > FEW_STORED_ROWS
                && mostRows(stored) * mostRows(streamed) > PAIRS_WORTH_SPREADING
                && !givesMoreThan(streamed, List.of(), ROWS_OF_MANY_SPLITS)
                && !hasExchange(streamed)) {
            streamed = new PlanNode.Move(Exchange.demand(Exchange.ANY_LANES), streamed, true);
        }
        return inPlaceOf(join, new NestedLoopJoinDefinition(swaps ? spec.mirrored() : spec), streamed, stored);
    }

    /** Another join, with its columns in the order of the first. */
    private static PlanNode inPlaceOf(PlanNode join, JoinDefinition other, PlanNode streamed, PlanNode stored) {
        PlanNode node = PlanNode.Apply.of(other, List.of(streamed, stored));
        return node.schema().equals(join.schema())
                ? node
                : PlanNode.Apply.of(ProjectDefinition.of(join.schema().names()), List.of(node));
    }

    /** Whether the host has arranged the lanes in which these rows arrive, which is then left as it is. */
    static boolean hasExchange(PlanNode node) {
        if (!(node instanceof PlanNode.Apply apply)) {
            return true;
        }
        return !(apply.definition() instanceof NestedLoopJoinDefinition join
                        && join.spec().kind().tracksRight())
                && IntStream.range(0, node.inputs().size())
                        .anyMatch(i -> !apply.isBlocking(i)
                                && hasExchange(node.inputs().get(i)));
    }

    private static double mostRows(PlanNode node) {
        OperatorDefinition definition = node instanceof PlanNode.Apply apply ? apply.definition() : null;
        if (definition instanceof ScanDefinition scan) {
            return scan.source().rowCount().stream().asDoubleStream().findAny().orElse(UNKNOWN);
        } else if (definition instanceof LimitDefinition limit) {
            return Math.min(
                    (double) limit.rowsNeeded(LimitDefinition.ALL),
                    mostRows(node.inputs().get(0)));
        } else if (definition instanceof AggregateDefinition aggregate) {
            return aggregate.keys().isEmpty() ? 1 : mostRows(node.inputs().get(0));
        }
        boolean addsNoRows = definition == null
                || definition instanceof FilterDefinition
                || definition instanceof ProjectDefinition
                || definition instanceof OrderDefinition;
        return addsNoRows ? mostRows(node.inputs().get(0)) : UNKNOWN;
    }
}
