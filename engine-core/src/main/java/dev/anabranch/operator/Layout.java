package dev.anabranch.operator;

import dev.anabranch.type.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What is known about where rows are.
 *
 * @param order the order of the rows within each lane
 * @param hasWholeSplits whether each split is in one lane, in source order, so that an exchange can restore that order
 */
public record Layout(Distribution distribution, List<SortKey> order, boolean hasWholeSplits) {
    public static final Layout ONE_LANE = new Layout(Distribution.ONE_LANE, List.of(), false);
    public static final Layout ANY = new Layout(Distribution.ANY, List.of(), false);

    public Layout {
        order = List.copyOf(order);
    }

    public boolean isSortedBy(List<SortKey> keys) {
        return keys.size() <= order.size() && order.subList(0, keys.size()).equals(keys);
    }

    /** The same lanes, each in another order. */
    public Layout sortedBy(List<SortKey> keys) {
        return new Layout(distribution, keys, false);
    }

    public Layout spread(Distribution other) {
        return new Layout(other, order, hasWholeSplits);
    }

    /** What is still known once columns have been renamed, or dropped where the function gives null. */
    public Layout renamed(Function<String, @Nullable String> newName) {
        List<SortKey> keys = new ArrayList<>();
        for (SortKey key : order) {
            String name = newName.apply(key.column());
            if (name == null) {
                break;
            }
            keys.add(key.on(name));
        }
        List<String> columns = new ArrayList<>();
        for (String column : distribution.columns()) {
            String name = newName.apply(column);
            if (name == null) {
                return new Layout(Distribution.ANY, keys, hasWholeSplits);
            }
            columns.add(name);
        }
        return new Layout(new Distribution(distribution.kind(), columns), keys, hasWholeSplits);
    }
}
