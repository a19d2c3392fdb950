package dev.anabranch.bench.simulate;

import dev.anabranch.Plan;
import dev.anabranch.exchange.Arrival;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.type.SortKey;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A plan with exchanges, the same plan without them, and what the first promises about its rows. The promises are
 * worked out here from the documented rules, not taken from the planner.
 *
 * @param order the order within each lane
 * @param keepsSequence whether the rows, split after split, are in the very sequence of the serial plan
 * @param rows an upper bound on their number
 * @param mostPerKey an upper bound on those that share a {@code k}
 */
record Twins(
        Plan parallel,
        Plan serial,
        Spread spread,
        List<SortKey> order,
        boolean keepsSequence,
        int rows,
        int mostPerKey) {
    /** Where the rows of the parallel plan are. */
    enum Spread {
        ONE_LANE,
        WHOLE_SPLITS,
        ANYWHERE
    }

    /** Both plans under a step that keeps every promise. */
    Twins both(UnaryOperator<Plan> step) {
        return each(step, step);
    }

    Twins each(UnaryOperator<Plan> inParallel, UnaryOperator<Plan> serially) {
        return new Twins(
                inParallel.apply(parallel), serially.apply(serial), spread, order, keepsSequence, rows, mostPerKey);
    }

    Twins promising(Spread newSpread, List<SortKey> newOrder, boolean sequence) {
        return new Twins(parallel, serial, newSpread, newOrder, sequence, rows, mostPerKey);
    }

    Twins sized(int newRows, int newMostPerKey) {
        return new Twins(parallel, serial, spread, order, keepsSequence, newRows, Math.min(newRows, newMostPerKey));
    }

    boolean isInOneLane() {
        return spread == Spread.ONE_LANE;
    }

    /** The columns whose values come in the same sequence from both plans. */
    List<String> orderedColumns() {
        return !isInOneLane() ? List.of() : keepsSequence ? serial.schema().names() : SortKey.columnsOf(order);
    }

    Twins through(Exchange exchange) {
        boolean inSourceOrder = exchange.arrival() == Arrival.SOURCE_ORDER;
        boolean keepsOrder = isInOneLane() || inSourceOrder;
        Spread after = exchange.lanes() == 1
                ? Spread.ONE_LANE
                : inSourceOrder && exchange.deals() ? Spread.WHOLE_SPLITS : Spread.ANYWHERE;
        return each(plan -> plan.exchange(exchange), plan -> plan)
                .promising(
                        after,
                        keepsOrder ? order : exchange.mergeKeys(),
                        keepsSequence && keepsOrder && after != Spread.ANYWHERE);
    }

    /** With each lane sorted, unless it is already. */
    Twins sortedBy(List<SortKey> keys) {
        if (keys.size() <= order.size() && order.subList(0, keys.size()).equals(keys)) {
            return this;
        }
        return both(plan -> plan.sortEachLane(keys.toArray(SortKey[]::new)))
                .promising(isInOneLane() ? spread : Spread.ANYWHERE, keys, false);
    }
}
