package dev.anabranch.planner;

import dev.anabranch.exchange.Arrival;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.operator.Distribution;
import dev.anabranch.operator.Layout;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.scan.ScanDefinition;
import dev.anabranch.sort.ParallelSortDefinition;
import dev.anabranch.sort.SortDefinition;
import dev.anabranch.type.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A planned sub-tree and where its rows are.
 *
 * @param fixedLanes the lane count that an exchange of the host's has set for it, or {@link Exchange#ANY_LANES}
 * @param owesOrder whether the plan promises an order that for now lies only in the numbers of its lanes' splits
 */
record Placed(PlanNode node, Layout layout, int fixedLanes, boolean owesOrder) {
    Placed(PlanNode node, Layout layout, int fixedLanes) {
        this(node, layout, fixedLanes, false);
    }

    /** This with its source order promised, if it is still in whole splits on several lanes. */
    Placed owingOrder() {
        return new Placed(
                node,
                layout,
                fixedLanes,
                layout.hasWholeSplits() && !distribution().isOneLane());
    }

    /** This in one lane if that is what a promised order takes. */
    Placed settlingOrder() {
        return owesOrder ? through(Exchange.gather().inSourceOrder(), false) : this;
    }

    /** This in one order, of which only so many rows will be read: either in one lane, or owing that order. */
    Placed orderedBy(List<SortKey> keys, long rowsNeeded) {
        if (!layout.isSortedBy(keys) && !new SortDefinition(keys, rowsNeeded).isTopN()) {
            OperatorDefinition sort =
                    new ParallelSortDefinition(keys, Set.copyOf(node.schema().names()), rowsNeeded);
            return new Placed(
                    PlanNode.Apply.of(sort, List.of(node)), sort.gives(List.of(layout)), Exchange.ANY_LANES, true);
        }
        Placed sorted = sortedBy(keys, rowsNeeded);
        if (sorted.distribution().isOneLane()) {
            return sorted;
        }
        return sorted.layout.hasWholeSplits()
                ? sorted.owingOrder()
                : sorted.through(Exchange.gather().merging(keys), false);
    }

    /** This for a projection that reads only these columns, so that a sort need not read its keys out. */
    Placed narrowedTo(Set<String> read) {
        if (node instanceof PlanNode.Apply apply && apply.definition() instanceof ParallelSortDefinition sort) {
            PlanNode narrow = PlanNode.Apply.of(sort.keeping(read), apply.inputs());
            return new Placed(narrow, layout.renamed(name -> read.contains(name) ? name : null), fixedLanes, owesOrder);
        }
        return this;
    }

    /** Whether its lanes claim their splits themselves, so that each number comes to one of them. */
    boolean claimsSplits() {
        return hasNoExchange(node);
    }

    private static boolean hasNoExchange(PlanNode node) {
        return node instanceof PlanNode.Apply apply
                && IntStream.range(0, apply.inputs().size())
                        .allMatch(i -> apply.isBlocking(i)
                                || hasNoExchange(apply.inputs().get(i)));
    }

    Distribution distribution() {
        return layout.distribution();
    }

    /** This under an exchange, which refuses it if the answer would be wrong. */
    Placed through(Exchange exchange, boolean spreads) {
        Layout after = exchange.gives(layout);
        PlanNode input = exchange.mergeKeys().isEmpty() ? node : checkingOrder(node);
        input = exchange.arrival() == Arrival.ANY ? input : Reliances.onOrder(input);
        input = exchange.arrival() == Arrival.LANE_BY_LANE ? Reliances.onLanes(input) : input;
        return new Placed(new PlanNode.Move(exchange, input, spreads), after, exchange.lanes());
    }

    /** This under an operator that works in each lane on whatever it finds there. */
    Placed under(OperatorDefinition definition) {
        return new Placed(PlanNode.Apply.of(definition, List.of(node)), definition.gives(List.of(layout)), fixedLanes);
    }

    /** This with each lane in an order, of which only so many rows will be read. */
    Placed sortedBy(List<SortKey> keys, long rowsNeeded) {
        if (keys.isEmpty()) {
            return this;
        }
        return layout.isSortedBy(keys)
                ? new Placed(checkingOrder(node), layout, fixedLanes, owesOrder).relying(Reliances::onOrder)
                : under(new SortDefinition(keys, rowsNeeded));
    }

    /** This with its joins told of one of the {@link Reliances}. */
    Placed relying(UnaryOperator<PlanNode> reliance) {
        return new Placed(reliance.apply(node), layout, fixedLanes, owesOrder);
    }

    /** Has the scans check the order that a plan is about to rely on. */
    private static PlanNode checkingOrder(PlanNode node) {
        if (node instanceof PlanNode.Move move) {
            // Below a merge they do so already.
            return move.exchange().mergeKeys().isEmpty() ? move.withInputs(List.of(checkingOrder(move.input()))) : move;
        }
        PlanNode.Apply apply = (PlanNode.Apply) node;
        if (apply.definition() instanceof ScanDefinition scan) {
            return new PlanNode.Apply(scan.checkingOrder(), List.of(), apply.schema(), false);
        } else if (apply.definition() instanceof SortDefinition) {
            return apply;
        }
        List<PlanNode> inputs = new ArrayList<>();
        for (int i = 0; i < apply.inputs().size(); i++) {
            inputs.add(
                    apply.isBlocking(i)
                            ? apply.inputs().get(i)
                            : checkingOrder(apply.inputs().get(i)));
        }
        return apply.withInputs(inputs);
    }
}
