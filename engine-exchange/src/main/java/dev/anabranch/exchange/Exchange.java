package dev.anabranch.exchange;

import dev.anabranch.error.Limits;
import dev.anabranch.error.QueryException;
import dev.anabranch.operator.Distribution;
import dev.anabranch.operator.Layout;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A move of rows between lanes, for a host that places its own. From one lane to several it is a distribute, between
 * several a repartition, and into one a gather. Immutable. {@code docs/exchanges.md} says when to choose which.
 *
 * <pre>{@code
 * plan.exchange(Exchange.hash(4, "cid").merging(asc("cid")))
 * }</pre>
 *
 * @param lanes the consumer lanes, or {@link #ANY_LANES}
 * @param mergeKeys the keys of {@link Arrival#MERGED}, otherwise none
 */
public record Exchange(Routing routing, int lanes, Arrival arrival, List<SortKey> mergeKeys) {
    /** As a lane count, leaves the number to the engine. */
    public static final int ANY_LANES = 0;

    public Exchange {
        mergeKeys = List.copyOf(mergeKeys);
        Limits.LANES.check(lanes);
        if (lanes < 0) {
            throw QueryException.invalidPlan("an exchange cannot have " + lanes + " lanes");
        } else if (mergeKeys.isEmpty() == (arrival == Arrival.MERGED)) {
            throw QueryException.invalidPlan("a merging exchange needs at least one key, and no other takes any");
        } else if (routing instanceof Routing.Range range
                && range.bounds() != null
                && range.bounds().size() != lanes - 1) {
            throw QueryException.invalidPlan("given ranges need one bound fewer than there are lanes");
        }
    }

    /** Brings all rows into one lane. */
    public static Exchange gather() {
        return demand(1);
    }

    /** See {@link Routing.Blind#DEMAND}. */
    public static Exchange demand(int lanes) {
        return of(Routing.Blind.DEMAND, lanes);
    }

    /** See {@link Routing.Blind#ROUND_ROBIN}. */
    public static Exchange roundRobin(int lanes) {
        return of(Routing.Blind.ROUND_ROBIN, lanes);
    }

    /** See {@link Routing.Blind#BROADCAST}. */
    public static Exchange broadcast(int lanes) {
        return of(Routing.Blind.BROADCAST, lanes);
    }

    /** See {@link Routing.Hash}. */
    public static Exchange hash(int lanes, String... columns) {
        return of(new Routing.Hash(List.of(columns)), lanes);
    }

    /** Ranges of about equal size, from a sample of the whole input, which is held back until it has been seen. */
    public static Exchange range(int lanes, SortKey... keys) {
        return of(new Routing.Range(List.of(keys), null, false), lanes);
    }

    /** Given ranges, in one more lane than there are bounds. Each bound has a value per key and starts the next lane. */
    public static Exchange range(List<SortKey> keys, List<? extends List<?>> bounds) {
        List<List<@Nullable Object>> copies = new ArrayList<>();
        for (List<?> bound : bounds) {
            copies.add(Collections.<@Nullable Object>unmodifiableList(new ArrayList<@Nullable Object>(bound)));
        }
        return of(new Routing.Range(keys, List.copyOf(copies), false), bounds.size() + 1);
    }

    private static Exchange of(Routing routing, int lanes) {
        return new Exchange(routing, lanes, Arrival.ANY, List.of());
    }

    /** Lets a range routing share one value among lanes, for a consumer that needs no equal keys together. */
    public Exchange splittingHotValues() {
        if (!(routing instanceof Routing.Range range)) {
            throw QueryException.invalidPlan("only a range routing can split hot values, and this one is " + routing);
        }
        return new Exchange(new Routing.Range(range.keys(), range.bounds(), true), lanes, arrival, mergeKeys);
    }

    /** Keeps an order that every producer lane has. See {@link Arrival#MERGED}. */
    public Exchange merging(SortKey... keys) {
        return merging(List.of(keys));
    }

    public Exchange merging(List<SortKey> keys) {
        return new Exchange(routing, lanes, Arrival.MERGED, keys);
    }

    /** See {@link Arrival#SOURCE_ORDER}. */
    public Exchange inSourceOrder() {
        return new Exchange(routing, lanes, Arrival.SOURCE_ORDER, List.of());
    }

    /** See {@link Arrival#LANE_BY_LANE}. */
    public Exchange laneByLane() {
        return new Exchange(routing, lanes, Arrival.LANE_BY_LANE, List.of());
    }

    /** The columns that routing and merging read. */
    public List<String> columns() {
        return Stream.concat(routing.columns().stream(), SortKey.columnsOf(mergeKeys).stream())
                .toList();
    }

    /** Whether it deals out whole packets, each to one lane. */
    public boolean deals() {
        return routing == Routing.Blind.DEMAND || routing == Routing.Blind.ROUND_ROBIN;
    }

    /** Refuses wrong names and bounds. */
    public void check(Schema input) {
        columns().forEach(input::indexOf);
        if (routing instanceof Routing.Range range) {
            if (range.bounds() != null) {
                range.boundRows(input);
            } else if (arrival == Arrival.SOURCE_ORDER) {
                throw QueryException.invalidPlan(
                        "sampled ranges cannot keep source order; merge by key or give bounds");
            }
        }
    }

    /** The layout of the output. Refuses an input over which the exchange would give wrong answers. */
    public Layout gives(Layout input) {
        boolean serial = input.distribution().isOneLane();
        if (input.distribution().isReplicated()) {
            throw refusal("its input was broadcast, so every row would arrive once for each lane");
        } else if (!input.isSortedBy(mergeKeys)) {
            throw refusal("its input is "
                    + (input.order().isEmpty() ? "in no known order" : "sorted by " + SortKey.describe(input.order()))
                    + "; put sortEachLane before it, or have the source declare its order");
        } else if (arrival == Arrival.SOURCE_ORDER && !serial && !input.hasWholeSplits()) {
            throw refusal("source order is lost below it, by a sort, a blocking operator or an exchange that does not"
                    + " deal out whole splits in source order");
        }
        boolean keepsLaneOrder = serial || arrival == Arrival.SOURCE_ORDER;
        return new Layout(
                distribution(), keepsLaneOrder ? input.order() : mergeKeys, arrival == Arrival.SOURCE_ORDER && deals());
    }

    private Distribution distribution() {
        if (lanes == 1) {
            return Distribution.ONE_LANE;
        } else if (routing instanceof Routing.Hash) {
            return new Distribution(Distribution.Kind.HASHED, routing.columns());
        } else if (routing instanceof Routing.Range range && !range.splitsHotValues()) {
            return new Distribution(Distribution.Kind.GROUPED, routing.columns());
        }
        return routing == Routing.Blind.BROADCAST ? Distribution.REPLICATED : Distribution.ANY;
    }

    private QueryException refusal(String reason) {
        return QueryException.invalidPlan("the exchange (" + this + ") cannot be used here: " + reason);
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ");
        if (lanes != 1) {
            text.add((lanes == ANY_LANES ? "" : "into " + lanes + " lanes ") + routing);
        }
        return text.add(
                        switch (arrival) {
                            case ANY -> "in any order";
                            case MERGED -> "merging by " + SortKey.describe(mergeKeys);
                            case SOURCE_ORDER -> "in source order";
                            case LANE_BY_LANE -> "lane by lane";
                        })
                .toString();
    }
}
