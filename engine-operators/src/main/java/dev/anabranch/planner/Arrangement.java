package dev.anabranch.planner;

import dev.anabranch.error.QueryException;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.operator.Distribution;
import dev.anabranch.operator.Need;
import dev.anabranch.set.UnionAllDefinition;
import dev.anabranch.stream.FilterDefinition;
import dev.anabranch.stream.LimitDefinition;
import dev.anabranch.stream.ProjectDefinition;
import dev.anabranch.type.SortKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives the inputs of one operator the distribution and order that it needs, with as few exchanges as will do. */
final class Arrangement {
    private final PlanNode.Apply apply;
    private final List<Placed> inputs;
    private final List<Integer> streaming;

    Arrangement(PlanNode.Apply apply, List<Placed> inputs) {
        this.apply = apply;
        this.inputs = inputs;
        streaming = IntStream.range(0, inputs.size())
                .filter(i -> !apply.isBlocking(i))
                .boxed()
                .toList();
    }

    /** The inputs, of each of which the operator reads at most {@code rowsNeeded} rows. */
    List<Placed> meetNeeds(long rowsNeeded) {
        List<Placed> arranged = new ArrayList<>();
        for (int i = 0; i < inputs.size(); i++) {
            // Streaming inputs share their lanes; a blocking one has lanes of its own.
            arranged.add(meet(i, apply.isBlocking(i) ? List.of(i) : streaming, rowsNeeded));
        }
        return arranged;
    }

    private Need need(int input) {
        return apply.definition().need(input);
    }

    private Placed meet(int index, List<Integer> sharingLanes, long rowsNeeded) {
        Placed input = inputs.get(index);
        Need need = need(index);
        Distribution has = input.distribution();
        if (has.isReplicated() && !mayBeReplicated(index, sharingLanes)) {
            throw refusal(index, "it would see every row once for each lane");
        }
        if (sharingLanes.stream().anyMatch(i -> need(i).distribution().isOneLane())
                || sharingLanes.stream()
                        .allMatch(i -> inputs.get(i).distribution().isOneLane())) {
            return inOneLane(input, need.order(), rowsNeeded);
        }
        Exchange exchange = has.isReplicated() ? null : exchangeFor(index, sharingLanes);
        if (exchange == null) {
            // Lanes that read several inputs in orders of their own could wait for each other in different ones.
            boolean needsLanes = !need.distribution().columns().isEmpty()
                    || (sharingLanes.size() > 1 && !(apply.definition() instanceof UnionAllDefinition));
            return (needsLanes ? input.relying(Reliances::onLanes) : input).sortedBy(need.order(), LimitDefinition.ALL);
        } else if (endsInExchange(apply.inputs().get(index)) && !has.isOneLane()) {
            throw refusal(
                    index,
                    "it needs that input "
                            + (need.distribution().isReplicated()
                                    ? "broadcast"
                                    : "hashed by " + exchange.routing().columns()));
        }
        boolean keepsOrder = !need.order().isEmpty() && input.layout().isSortedBy(need.order());
        return input.through(keepsOrder ? exchange.merging(need.order()) : exchange, false)
                .sortedBy(need.order(), LimitDefinition.ALL);
    }

    /** Filters and projections do not count, so that the answer is the same wherever the planner has put them. */
    private static boolean endsInExchange(PlanNode node) {
        return !(node instanceof PlanNode.Apply above)
                || ((above.definition() instanceof FilterDefinition || above.definition() instanceof ProjectDefinition)
                        && endsInExchange(node.inputs().get(0)));
    }

    /** Whether an input has to leave the lanes that an exchange further down has fixed, for those of another input. */
    private boolean isInOtherLanes(int index, List<Integer> sharingLanes) {
        int lanes = inputs.get(index).fixedLanes();
        return lanes > 1
                && !endsInExchange(apply.inputs().get(index))
                && sharingLanes.stream()
                        .filter(i -> inputs.get(i).fixedLanes() > 1)
                        .min(Comparator.comparing(
                                i -> !endsInExchange(apply.inputs().get(i))))
                        .filter(leader -> inputs.get(leader).fixedLanes() != lanes)
                        .isPresent();
    }

    /** An operator that works in any lane just passes a broadcast on to the one above, unless it would write twice. */
    private boolean mayBeReplicated(int index, List<Integer> sharingLanes) {
        Need need = need(index);
        boolean passesOn = need.distribution().equals(Distribution.ANY)
                && !need.isBlocking()
                && sharingLanes.size() == 1
                && !apply.definition().hasSideEffects();
        return passesOn || need.acceptsReplicated() || need.distribution().isReplicated();
    }

    private static Placed inOneLane(Placed input, List<SortKey> order, long rowsNeeded) {
        if (!order.isEmpty()) {
            return input.orderedBy(order, rowsNeeded).settlingOrder();
        } else if (input.owesOrder() || input.distribution().isOneLane()) {
            return input.settlingOrder();
        }
        Placed few = rowsNeeded == LimitDefinition.ALL ? input : input.under(new LimitDefinition(0, rowsNeeded, true));
        return few.through(Exchange.gather(), false);
    }

    /** The exchange that an input of a parallel operator needs, if any. */
    private @Nullable Exchange exchangeFor(int index, List<Integer> sharingLanes) {
        Distribution needs = need(index).distribution();
        Distribution has = inputs.get(index).distribution();
        if (needs.isReplicated()) {
            return Exchange.broadcast(Exchange.ANY_LANES);
        }
        long partitioned = sharingLanes.stream()
                .filter(i -> !inputs.get(i).distribution().isReplicated())
                .count();
        boolean meetsBroadcast =
                partitioned == 1 && sharingLanes.stream().anyMatch(i -> i != index && need(i).acceptsReplicated());
        if (needs.columns().isEmpty() || meetsBroadcast) {
            return has.isOneLane() || isInOtherLanes(index, sharingLanes) ? Exchange.demand(Exchange.ANY_LANES) : null;
        }
        // Equal keys of different inputs meet only under the same hash of the same columns.
        List<String> hashed = hashedKeys(index, sharingLanes);
        boolean together = sharingLanes.size() == 1
                ? has.keepsTogether(needs.columns())
                : has.equals(new Distribution(Distribution.Kind.HASHED, hashed));
        return together && !isInOtherLanes(index, sharingLanes)
                ? null
                : Exchange.hash(Exchange.ANY_LANES, hashed.toArray(String[]::new));
    }

    /** The keys to hash an input by: all, unless some input is hashed already by some of its own, in any order. */
    private List<String> hashedKeys(int index, List<Integer> sharingLanes) {
        List<String> keys = need(index).distribution().columns();
        for (int other : sharingLanes) {
            Distribution has = inputs.get(other).distribution();
            List<String> otherKeys = need(other).distribution().columns();
            if (has.kind() == Distribution.Kind.HASHED
                    && has.keepsTogether(otherKeys)
                    && otherKeys.size() == keys.size()) {
                return has.columns().stream()
                        .map(key -> keys.get(otherKeys.indexOf(key)))
                        .toList();
            }
        }
        return keys;
    }

    private QueryException refusal(int index, String reason) {
        return QueryException.invalidPlan(
                "an exchange leaves input " + (index + 1) + " of " + apply.name() + " spread as \""
                        + inputs.get(index).distribution() + "\", but " + reason + "; change or remove that exchange");
    }
}
