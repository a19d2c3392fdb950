package dev.anabranch.bench.random;

import dev.anabranch.vector.Row;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a serial run, and how closely another run has to follow them.
 *
 * @param orderedColumns the columns whose values must come in the same sequence
 * @param limit how many of the rows, whichever they are, the other run is asked for
 */
public record Answer(List<Row> rows, List<String> orderedColumns, long limit) {
    /** What is wrong with these rows, which are only the first few unless they are {@code complete}; null if nothing. */
    public @Nullable String faultIn(List<Row> actual, boolean complete) {
        long count = Math.min(limit, rows.size());
        if (complete ? actual.size() != count : actual.size() > count) {
            return "there are " + actual.size() + " rows instead of " + count;
        }
        Map<List<Object>, Integer> unseen = new HashMap<>();
        rows.forEach(row -> unseen.merge(RandomValues.asKey(row.values().stream()), 1, Integer::sum));
        for (int i = 0; i < actual.size(); i++) {
            Row row = actual.get(i);
            if (unseen.merge(RandomValues.asKey(row.values().stream()), -1, Integer::sum) < 0) {
                return "row " + i + ", " + row + ", is one too many";
            } else if (!placeOf(row).equals(placeOf(rows.get(i)))) {
                return "row " + i + ", " + row + ", is out of order; the serial run has " + rows.get(i);
            }
        }
        return null;
    }

    private List<Object> placeOf(Row row) {
        return RandomValues.asKey(orderedColumns.stream().map(row::get));
    }
}
