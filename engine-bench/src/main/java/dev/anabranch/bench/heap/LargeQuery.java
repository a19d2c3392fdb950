package dev.anabranch.bench.heap;

import static dev.anabranch.JoinKeys.on;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.min;
import static dev.anabranch.function.Aggregates.sum;
import static dev.anabranch.function.WindowFunctions.rowNumber;
import static dev.anabranch.function.WindowFunctions.windowed;
import static dev.anabranch.type.SortKey.asc;

import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.function.Window;
import dev.anabranch.type.Hashing;
import dev.anabranch.vector.Batch;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;

/**
 * A query that must hold all the text of {@link ShuffledRows}. Its first column has every {@code keyStep}th key once, and
 * its second that key's text.
 */
record LargeQuery(String name, ShuffledRows table, Plan plan, int keyStep, RowCheck check) {
    /** Checks the columns after the first two. */
    interface RowCheck {
        boolean isRight(long place, long key, Batch batch, int row);
    }

    static List<LargeQuery> all(ShuffledRows table) {
        return List.of(sort(table), aggregate(table), join(table), window(table));
    }

    private static LargeQuery sort(ShuffledRows table) {
        Plan plan = Plan.scan(table).select("k", "text", "id").orderBy(asc("k"));
        return new LargeQuery(
                "sort",
                table,
                plan,
                1,
                (place, key, batch, row) ->
                        key == place && table.keyOf(batch.column(2).getLong(row)) == key);
    }

    private static LargeQuery aggregate(ShuffledRows table) {
        Plan plan = Plan.scan(table)
                .groupBy("text")
                .aggregate(min("k").as("first"), count().as("n"), sum("k").as("total"))
                .select("first", "text", "n", "total");
        return new LargeQuery(
                "aggregate",
                table,
                plan,
                2,
                (place, key, batch, row) ->
                        batch.column(2).getLong(row) == 2 && batch.column(3).getLong(row) == 2 * key + 1);
    }

    private static LargeQuery join(ShuffledRows table) {
        Plan plan = Plan.scan(table)
                .select(col("id").as("wanted"), col("k").as("left k"))
                .join(Plan.scan(table), on("wanted", "k"))
                .select("k", "text", "id", "left k");
        return new LargeQuery(
                "join",
                table,
                plan,
                1,
                (place, key, batch, row) -> table.keyOf(batch.column(2).getLong(row)) == key
                        && batch.column(3).getLong(row) == table.keyOf(key));
    }

    private static LargeQuery window(ShuffledRows table) {
        Plan plan = Plan.scan(table)
                .window(
                        Window.partitionBy("part").orderBy(asc("k")),
                        rowNumber().as("n"),
                        windowed(sum("k").as("total")))
                .select("k", "text", "n", "total");
        return new LargeQuery("window", table, plan, 1, (place, key, batch, row) -> {
            long number = key / ShuffledRows.PARTS + 1;
            return batch.column(2).getLong(row) == number
                    && batch.column(3).getLong(row) == number * (key % ShuffledRows.PARTS + key) / 2;
        });
    }

    /** Reads the whole result, and says what is wrong with it. A sum of hashes shows that each key came once. */
    Optional<String> fault(Query query) {
        ByteBuffer scratch = ShuffledRows.newText();
        long place = 0;
        long balance = 0;
        for (Batch batch : query.batches()) {
            for (int row = 0; row < batch.rowCount(); row++, place++) {
                long key = batch.column(0).getLong(row);
                if (!table.isTextOf(key, batch.column(1), row, scratch) || !check.isRight(place, key, batch, row)) {
                    return Optional.of("row " + place + ", of key " + key + ", is wrong");
                }
                balance += Hashing.ofWord(0, key) - Hashing.ofWord(0, place * keyStep);
            }
        }
        return place * keyStep == table.rows && balance == 0
                ? Optional.empty()
                : Optional.of("its " + place + " rows do not have each key once");
    }
}
