package dev.anabranch.bench.exchange;

import dev.anabranch.exchange.Arrival;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.type.SortKey;
import java.util.List;
import java.util.stream.IntStream;

/** The routings and orders by name, over the key of {@link ArrayRows}. */
public final class Routings {
    static final List<String> NAMES = List.of("hash", "round-robin", "demand", "broadcast", "range", "sampled-range");

    private static final SortKey BY_KEY = SortKey.asc(ArrayRows.KEY);

    private Routings() {}

    /** Given ranges cut the keys below {@code rowCount} evenly. */
    public static Exchange of(String name, int lanes, long rowCount) {
        return switch (name) {
            case "hash" -> Exchange.hash(lanes, ArrayRows.KEY);
            case "round-robin" -> Exchange.roundRobin(lanes);
            case "demand" -> Exchange.demand(lanes);
            case "broadcast" -> Exchange.broadcast(lanes);
            case "range" ->
                Exchange.range(
                        List.of(BY_KEY),
                        IntStream.range(1, lanes)
                                .mapToObj(lane -> List.of(rowCount * lane / lanes))
                                .toList());
            case "sampled-range" -> Exchange.range(lanes, BY_KEY);
            default -> throw new IllegalArgumentException("there is no routing " + name + "; there are " + NAMES);
        };
    }

    public static Exchange arriving(Exchange exchange, Arrival arrival) {
        return switch (arrival) {
            case ANY -> exchange;
            case MERGED -> exchange.merging(BY_KEY);
            case SOURCE_ORDER -> exchange.inSourceOrder();
            case LANE_BY_LANE -> exchange.laneByLane();
        };
    }
}
