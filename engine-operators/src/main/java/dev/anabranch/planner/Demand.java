package dev.anabranch.planner;

import dev.anabranch.aggregate.AggregateDefinition;
import dev.anabranch.exchange.Arrival;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.stream.FilterDefinition;
import dev.anabranch.stream.LimitDefinition;
import dev.anabranch.stream.ProjectDefinition;

/**
 * What the rest of a plan asks of a sub-tree's rows.
 *
 * @param rowsNeeded only so many of the first rows will be read
 * @param lanesMatter they go into a host's exchange that keeps an order, which it builds from what is in each lane
 * @param isTotalled they all go into one aggregate's single row, so their order is of no use
 */
record Demand(long rowsNeeded, boolean lanesMatter, boolean isTotalled) {
    static final Demand ALL_ROWS = new Demand(LimitDefinition.ALL, false, false);

    static Demand below(Exchange exchange) {
        return new Demand(LimitDefinition.ALL, exchange.arrival() != Arrival.ANY, false);
    }

    /** How many rows an operator under this demand reads, in the order in which it takes them. */
    long rowsReadBy(OperatorDefinition definition) {
        return switch (definition) {
            case LimitDefinition limit -> limit.rowsNeeded(rowsNeeded);
            case ProjectDefinition _, OrderDefinition _ -> rowsNeeded;
            default -> LimitDefinition.ALL;
        };
    }

    /** What an operator under this demand asks of one of its inputs. */
    Demand below(PlanNode.Apply apply, int input) {
        OperatorDefinition definition = apply.definition();
        return new Demand(
                // What comes first below an order says nothing about what comes first in it.
                definition instanceof OrderDefinition ? LimitDefinition.ALL : rowsReadBy(definition),
                lanesMatter && !apply.isBlocking(input),
                definition instanceof AggregateDefinition total
                        ? total.keys().isEmpty()
                        : isTotalled
                                && (definition instanceof ProjectDefinition || definition instanceof FilterDefinition));
    }
}
