package dev.anabranch.bench.simulate;

import dev.anabranch.type.SortKey;
import dev.anabranch.vector.Row;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The rows of the serial run, and how closely another run has to follow them.
 *
 * @param orderedColumns the columns whose values must come in the same sequence
 * @param limit how many of the rows, whichever they are, the other run is asked for
 */
record Answer(List<Row> rows, List<String> orderedColumns, long limit) {
    static Answer of(Twins plan, List<Row> rows, long limit) {
        List<String> ordered = plan.keepsSequence() ? plan.serial().schema().names() : SortKey.columnsOf(plan.order());
        return new Answer(rows, plan.isInOneLane() ? ordered : List.of(), limit);
    }

    /** What is wrong with these rows, which are only the first few unless they are {@code complete}; null if nothing. */
    @Nullable
    String faultIn(List<Row> actual, boolean complete) {
        long count = Math.min(limit, rows.size());
        if (complete ? actual.size() != count : actual.size() > count) {
            return "there are " + actual.size() + " rows instead of " + count;
        }
        Map<Row, Integer> unseen = new HashMap<>();
        rows.forEach(row -> unseen.merge(row, 1, Integer::sum));
        for (int i = 0; i < actual.size(); i++) {
            Row row = actual.get(i);
            if (unseen.merge(row, -1, Integer::sum) < 0) {
                return "row " + i + ", " + row + ", is one too many";
            }
            for (String column : orderedColumns) {
                if (!Objects.deepEquals(row.get(column), rows.get(i).get(column))) {
                    return "row " + i + ", " + row + ", is out of order; the serial run has " + rows.get(i);
                }
            }
        }
        return null;
    }
}
