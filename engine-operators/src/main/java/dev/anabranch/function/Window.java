package dev.anabranch.function;

import dev.anabranch.type.SortKey;
import java.util.List;
import java.util.StringJoiner;

/**
 * The rows that a {@link WindowFunction} sees: those equal to the current row in the partition columns, in an order.
 * Rows that tie in the order are <em>peers</em>; without an order, all rows of a partition are.
 */
public record Window(List<String> partition, List<SortKey> order) {
    public Window {
        partition = List.copyOf(partition);
        order = List.copyOf(order);
    }

    /** One partition of all rows. */
    public static Window allRows() {
        return partitionBy();
    }

    /** NULLs form one partition. */
    public static Window partitionBy(String... columns) {
        return new Window(List.of(columns), List.of());
    }

    public Window orderBy(SortKey... keys) {
        return new Window(partition, List.of(keys));
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(" ", "(", ")");
        if (!partition.isEmpty()) {
            text.add("PARTITION BY " + String.join(", ", partition));
        }
        if (!order.isEmpty()) {
            text.add("ORDER BY " + SortKey.describe(order));
        }
        return text.toString();
    }
}
