package dev.anabranch.planner;

import dev.anabranch.aggregate.AggregateDefinition;
import dev.anabranch.aggregate.StreamAggregateDefinition;
import dev.anabranch.error.QueryException;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.join.HashJoinDefinition;
import dev.anabranch.join.JoinDefinition;
import dev.anabranch.operator.Distribution;
import dev.anabranch.operator.Layout;
import dev.anabranch.operator.Need;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.share.ShareDefinition;
import dev.anabranch.stream.LimitDefinition;
import dev.anabranch.stream.ProjectDefinition;
import dev.anabranch.stream.RowNumberDefinition;
import dev.anabranch.window.WindowDefinition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Plans distribution and order in one pass from the leaves up. It plans for many lanes throughout; an exchange that
 * turns out to have one lane on both sides is left out when its stage starts.
 */
public final class Planner {
    /** The shared sub-plans that have yet to be placed, and the layouts in which the others are stored. */
    private final Map<Integer, PlanNode> unplaced = new HashMap<>();

    private final Map<Integer, Layout> storedLayouts = new HashMap<>();

    private final Set<Integer> storedOwingOrder = new HashSet<>();

    private int sharedCount;

    private Planner(int sharedCount) {
        this.sharedCount = sharedCount;
    }

    /** The parallel plan, under the gather that brings its rows to the reader. */
    public static PlanNode.Move plan(PlanNode serial) {
        SharedPlans trees = new SharedPlans(serial);
        PushDown pushDown = new PushDown();
        PlanNode main = pushDown.prune(trees.main(), Set.copyOf(serial.schema().names()));
        Planner planner = new Planner(trees.subPlans().size());
        for (int number = trees.subPlans().size() - 1; number >= 0; number--) {
            planner.unplaced.put(
                    number, pushDown.pruneShared(number, trees.subPlans().get(number)));
        }
        Placed placed = planner.place(main, Demand.ALL_ROWS);
        Placed gathered = placed.owesOrder() ? placed.settlingOrder() : placed.through(Exchange.gather(), false);
        return (PlanNode.Move) ScanSpreading.mark(gathered.node());
    }

    private Placed place(PlanNode tree, Demand demand) {
        PlanNode node = tree instanceof PlanNode.Apply top && !demand.lanesMatter() ? rearranged(top) : tree;
        if (node instanceof PlanNode.Move move) {
            return place(move.input(), Demand.below(move.exchange()))
                    .settlingOrder()
                    .through(move.exchange(), true);
        }
        PlanNode.Apply apply = (PlanNode.Apply) node;
        OperatorDefinition definition = apply.definition();
        if (definition instanceof ShareDefinition use) {
            return placeUse(use);
        }
        long inputRows = demand.rowsReadBy(definition);
        List<Placed> inputs = new ArrayList<>();
        for (int i = 0; i < apply.inputs().size(); i++) {
            inputs.add(place(apply.inputs().get(i), demand.below(apply, i)));
        }
        if (definition instanceof AggregateDefinition aggregate) {
            OperatorDefinition method = StreamAggregateDefinition.of(
                            aggregate, inputs.get(0).layout())
                    .orElse(aggregate);
            apply = PlanNode.Apply.of(method, apply.inputs());
        }
        if (definition instanceof ProjectDefinition) {
            Placed input = inputs.get(0);
            inputs.set(
                    0,
                    input.narrowedTo(definition.columnsRead(
                            0, input.node().schema(), Set.copyOf(apply.schema().names()))));
        }
        // A broadcast input is left for the arrangement to refuse.
        if (definition instanceof OrderDefinition order
                && !inputs.get(0).distribution().isReplicated()) {
            return inputs.get(0).orderedBy(order.keys(), inputRows);
        } else if (definition instanceof RowNumberDefinition numbering
                && !inputs.get(0).distribution().isReplicated()) {
            return number(numbering, inputs.get(0));
        } else if (isWorthSpreading(definition, inputs)
                && (!demand.lanesMatter() || inputs.get(0).distribution().isOneLane())) {
            return spread(apply, inputs.get(0).settlingOrder(), !demand.isTotalled());
        }
        return over(apply, new Arrangement(apply, inputs).meetNeeds(inputRows));
    }

    /** The node, or a cheaper way to the same rows, in other lanes and another order. */
    private PlanNode rearranged(PlanNode.Apply node) {
        if (node.definition() instanceof HashJoinDefinition join) {
            return JoinSides.ofHash(node, join.spec());
        } else if (node.definition() instanceof WindowDefinition window
                && WholePartitions.suit(window)
                && !JoinSides.hasExchange(node.inputs().get(0))) {
            PlanNode input = node.inputs().get(0);
            if (window.functions().isEmpty()) {
                return input;
            }
            unplaced.put(sharedCount, input);
            return WholePartitions.join(
                    window, new ShareDefinition(sharedCount++, input.schema(), Layout.ANY), node.schema());
        }
        return node;
    }

    /** Rows whose order lies in their splits are numbered where they are, and any others in one lane. */
    private static Placed number(RowNumberDefinition numbering, Placed input) {
        Placed ordered = numbering.order().isEmpty() ? input : input.orderedBy(numbering.order(), LimitDefinition.ALL);
        boolean bySplits = ordered.owesOrder() && ordered.claimsSplits();
        ordered = bySplits ? ordered.relying(Reliances::onOrder) : ordered;
        PlanNode.Apply apply = PlanNode.Apply.of(
                new RowNumberDefinition(numbering.column(), numbering.order(), bySplits), List.of(ordered.node()));
        return over(apply, new Arrangement(apply, List.of(ordered)).meetNeeds(LimitDefinition.ALL));
    }

    /** The first use of a shared sub-plan gets it as its input. Whatever order the sub-plan has is stored with it. */
    private Placed placeUse(ShareDefinition use) {
        PlanNode subPlan = unplaced.remove(use.number());
        List<Placed> inputs = List.of();
        if (subPlan != null) {
            Placed rows = place(subPlan, Demand.ALL_ROWS);
            if (rows.owesOrder()) {
                storedOwingOrder.add(use.number());
            }
            Layout has = rows.layout();
            boolean serial = has.distribution().isOneLane();
            if (has.distribution().isReplicated()) {
                throw QueryException.invalidPlan("a sub-plan that writes broadcast rows cannot be used more than once");
            } else if (!serial && !has.hasWholeSplits() && !has.order().isEmpty()) {
                rows = rows.through(Exchange.gather().merging(has.order()), false);
                serial = true;
            }
            rows = has.hasWholeSplits() ? rows.relying(Reliances::onOrder) : rows;
            inputs = List.of(rows.sortedBy(has.order(), LimitDefinition.ALL));
            storedLayouts.put(
                    use.number(),
                    new Layout(
                            serial ? Distribution.ONE_LANE : Distribution.ANY,
                            has.order(),
                            !serial && has.hasWholeSplits()));
        }
        Layout stored = Objects.requireNonNull(storedLayouts.get(use.number()));
        Placed placed = over(
                PlanNode.Apply.of(
                        new ShareDefinition(use.number(), use.columns(), stored),
                        inputs.stream().map(Placed::node).toList()),
                inputs);
        return storedOwingOrder.contains(use.number()) ? placed.owingOrder() : placed;
    }

    private static boolean isWorthSpreading(OperatorDefinition definition, List<Placed> inputs) {
        return definition.isCostlyPerRow()
                && inputs.size() == 1
                && definition.need(0).equals(Need.anyLane())
                && inputs.get(0).fixedLanes() <= 1
                && !inputs.get(0).distribution().isReplicated();
    }

    /** Deals rows out on demand. A serial input's order is restored afterwards, if it may matter. */
    private static Placed spread(PlanNode.Apply apply, Placed input, boolean orderMayMatter) {
        Exchange demand = Exchange.demand(Exchange.ANY_LANES);
        boolean keepsOrder = orderMayMatter && input.distribution().isOneLane();
        Placed spread = over(apply, List.of(input.through(keepsOrder ? demand.inSourceOrder() : demand, true)));
        return spread.layout().hasWholeSplits()
                ? spread.through(Exchange.gather().inSourceOrder(), false)
                : spread;
    }

    /** The operator over inputs that meet its needs. The lanes are the planner's affair, whatever the operator says. */
    private static Placed over(PlanNode.Apply apply, List<Placed> inputs) {
        Layout layout = apply.definition()
                .gives(inputs.stream().map(Placed::layout).toList())
                .renamed(name -> apply.schema().contains(name) ? name : null);
        List<Placed> streaming = IntStream.range(0, inputs.size())
                .filter(i -> !apply.isBlocking(i))
                .mapToObj(inputs::get)
                .toList();
        if (!streaming.isEmpty()) {
            Distribution distribution = layout.distribution();
            if (streaming.get(0).distribution().isOneLane()
                    || streaming.stream().allMatch(input -> input.distribution().isReplicated())) {
                distribution = streaming.get(0).distribution();
            } else if (distribution.isOneLane() || distribution.isReplicated()) {
                distribution = Distribution.ANY;
            }
            layout = new Layout(distribution, layout.order(), layout.hasWholeSplits() && streaming.size() == 1);
        }
        PlanNode node = new PlanNode.Apply(
                apply.definition(),
                inputs.stream().map(Placed::node).toList(),
                apply.schema(),
                layout.distribution().isOneLane());
        int[] fixed = streaming.stream()
                .mapToInt(Placed::fixedLanes)
                .filter(lanes -> lanes > 1)
                .distinct()
                .toArray();
        if (fixed.length > 1) {
            throw QueryException.invalidPlan("the inputs of " + apply.name() + " are in different numbers of lanes, "
                    + Arrays.toString(fixed) + "; give their exchanges the same number");
        }
        Placed placed = new Placed(node, layout, fixed.length == 0 ? Exchange.ANY_LANES : fixed[0]);
        if (apply.definition() instanceof JoinDefinition
                && layout.distribution().isReplicated()) {
            placed = placed.relying(Reliances::onLanes);
        } else if (apply.definition() instanceof JoinDefinition
                && layout.distribution().isOneLane()
                && !layout.order().isEmpty()) {
            placed = placed.relying(Reliances::onOrder);
        }
        return streaming.size() == 1 && streaming.get(0).owesOrder() ? placed.owingOrder() : placed;
    }
}
