package dev.anabranch.exchange;

import dev.anabranch.error.QueryException;
import dev.anabranch.key.RowOrder;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.RowWriter;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Which consumer lanes get a row. */
public sealed interface Routing {
    /** The columns that the choice depends on. */
    default List<String> columns() {
        return List.of();
    }

    /** Rows with equal keys go to the same lane. */
    record Hash(List<String> columns) implements Routing {
        public Hash {
            columns = List.copyOf(columns);
            if (columns.isEmpty()) {
                throw QueryException.invalidPlan("hash routing needs at least one column");
            }
        }

        @Override
        public String toString() {
            return "by hash of " + String.join(", ", columns);
        }
    }

    /**
     * Each lane gets a range of keys, and lower lanes get earlier keys.
     *
     * @param bounds the first key of each lane but the first; null to sample them when the query runs
     * @param splitsHotValues whether rows equal to a bound are shared among the lanes that touch it
     */
    record Range(List<SortKey> keys, @Nullable List<List<@Nullable Object>> bounds, boolean splitsHotValues)
            implements Routing {
        public Range {
            keys = List.copyOf(keys);
            if (keys.isEmpty()) {
                throw QueryException.invalidPlan("range routing needs at least one key");
            }
        }

        @Override
        public List<String> columns() {
            return SortKey.columnsOf(keys);
        }

        /** The key columns alone, as bounds and samples hold them. */
        public Schema keySchema(Schema input) {
            return Schema.of(columns().stream()
                    .map(name -> Column.nullable(name, input.column(name).type()))
                    .toList());
        }

        /** The host's bounds as rows of {@link #keySchema}; refused unless they are such rows, in order. */
        public Batch boundRows(Schema input) {
            Schema schema = keySchema(input);
            BatchBuffer buffer = new BatchBuffer(schema);
            RowWriter writer = new RowWriter(schema, schema, buffer);
            for (List<@Nullable Object> bound : Objects.requireNonNull(bounds)) {
                if (bound.size() != keys.size()) {
                    throw QueryException.invalidPlan("a range bound needs one value for each of " + columns());
                }
                for (int i = 0; i < bound.size(); i++) {
                    writer.set(i, bound.get(i));
                }
                writer.endRow();
            }
            Batch rows = buffer.batch();
            RowOrder order = new RowOrder(schema, keys);
            for (int i = 1; i < rows.rowCount(); i++) {
                if (order.compare(rows, i - 1, order, rows, i) > 0) {
                    throw QueryException.invalidPlan("range bounds must be in the order " + SortKey.describe(keys));
                }
            }
            return rows;
        }

        @Override
        public String toString() {
            return "by " + (bounds == null ? "sampled" : "given") + " ranges of " + SortKey.describe(keys)
                    + (splitsHotValues ? ", splitting hot values" : "");
        }
    }

    /** The routings that do not look at a row's values. */
    enum Blind implements Routing {
        /** Each packet goes to the lane with the fewest waiting, so a slow lane gets less. */
        DEMAND("on demand"),
        /** Packets go to the lanes in turn. */
        ROUND_ROBIN("round robin"),
        /** Every lane gets every row. */
        BROADCAST("by broadcast");

        private final String description;

        Blind(String description) {
            this.description = description;
        }

        @Override
        public String toString() {
            return description;
        }
    }
}
