package dev.anabranch.operator;

import dev.anabranch.type.SortKey;
import java.util.List;
import java.util.stream.Stream;

/**
 * What an operator requires of one input.
 *
 * @param order the order that rows must have within each lane
 * @param isBlocking whether a sink takes the whole input before the operator's output starts
 * @param acceptsReplicated whether a host may instead broadcast this input, and spread the others in any way
 */
public record Need(Distribution distribution, List<SortKey> order, boolean isBlocking, boolean acceptsReplicated) {
    public Need {
        order = List.copyOf(order);
    }

    /** All rows in one lane. */
    public static Need oneLane() {
        return of(Distribution.ONE_LANE);
    }

    /** Any row in any lane. */
    public static Need anyLane() {
        return of(Distribution.ANY);
    }

    /** Rows with equal keys in one lane, and in the same lane for every input that asks for this. */
    public static Need together(List<String> keys) {
        return keys.isEmpty() ? oneLane() : of(new Distribution(Distribution.Kind.GROUPED, keys));
    }

    /** Every row in every lane. */
    public static Need replicated() {
        return of(Distribution.REPLICATED);
    }

    private static Need of(Distribution distribution) {
        return new Need(distribution, List.of(), false, false);
    }

    public Need sortedBy(List<SortKey> keys) {
        return new Need(distribution, keys, isBlocking, acceptsReplicated);
    }

    /** Makes the input blocking: see {@link OperatorFactory#openSink}. */
    public Need whole() {
        return new Need(distribution, order, true, acceptsReplicated);
    }

    public Need orReplicated() {
        return new Need(distribution, order, isBlocking, true);
    }

    /** The columns that the distribution and the order use. */
    public List<String> columns() {
        return Stream.concat(distribution.columns().stream(), SortKey.columnsOf(order).stream())
                .toList();
    }
}
