package dev.anabranch.planner;

import dev.anabranch.aggregate.AggregateDefinition;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.join.JoinSpec;
import dev.anabranch.join.NestedLoopJoinDefinition;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.scan.ScanDefinition;
import dev.anabranch.stream.FilterDefinition;
import dev.anabranch.stream.LimitDefinition;
import dev.anabranch.stream.ProjectDefinition;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Chooses which input of a nested-loop join is stored and which streams past it. The outer, left one is stored unless the
 * right is known to be smaller, so that a few outer rows leave the inner input on all its lanes. The streaming input is
 * dealt out if each of its rows may meet many.
 */
final class LoopSides {
    private static final double UNKNOWN = Double.POSITIVE_INFINITY;
    private static final double FEW_STORED_ROWS = 64;
    private static final double PAIRS_WORTH_SPREADING = 1 << 20;

    private LoopSides() {}

    /** The join with its inputs arranged. Its columns may come in another order. */
    static PlanNode.Apply arrange(JoinSpec spec, PlanNode left, PlanNode right) {
        boolean swaps = mostRows(right) >= mostRows(left) && !hasExchange(left) && !hasExchange(right);
        PlanNode streamed = swaps ? right : left;
        PlanNode stored = swaps ? left : right;
        if (mostRows(stored) > FEW_STORED_ROWS
                && mostRows(stored) * mostRows(streamed) > PAIRS_WORTH_SPREADING
                && !hasExchange(streamed)) {
            streamed = new PlanNode.Move(Exchange.demand(Exchange.ANY_LANES), streamed, true);
        }
        JoinSpec arranged = swaps ? spec.mirrored() : spec;
        return PlanNode.Apply.of(new NestedLoopJoinDefinition(arranged), List.of(streamed, stored));
    }

    /** Whether the host has arranged the lanes in which these rows arrive, which is then left as it is. */
    private static boolean hasExchange(PlanNode node) {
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
