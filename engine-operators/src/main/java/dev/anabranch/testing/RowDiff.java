package dev.anabranch.testing;

import dev.anabranch.sample.FormGenerator;
import dev.anabranch.vector.Batch;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compares rows as SQL's "not distinct" does, and says in a few lines how they differ. */
record RowDiff(double tolerance) {
    /** Whether a batch no longer has the rows that it had. */
    static boolean changed(Batch batch, List<List<@Nullable Object>> rows) {
        List<List<@Nullable Object>> now = FormGenerator.rowsOf(batch);
        return now.size() != rows.size()
                || IntStream.range(0, now.size())
                        .anyMatch(i -> !Arrays.deepEquals(
                                now.get(i).toArray(), rows.get(i).toArray()));
    }

    /** A row whose {@code equals} is "not distinct". */
    static List<@Nullable Object> comparable(List<@Nullable Object> row) {
        List<@Nullable Object> cells = new ArrayList<>(row.size());
        for (Object value : row) {
            cells.add(
                    value instanceof byte[] bytes
                            ? ByteBuffer.wrap(bytes)
                            : value instanceof Double number ? (Object) (number + 0.0) : value);
        }
        return cells;
    }

    /** How they differ as bags of rows; null if they do not. */
    @Nullable
    String inAnyOrder(List<List<@Nullable Object>> actual, List<List<@Nullable Object>> expected) {
        List<List<@Nullable Object>> missing = without(expected, actual);
        List<List<@Nullable Object>> unexpected = without(actual, expected);
        for (int i = missing.size() - 1; tolerance > 0 && i >= 0; i--) {
            int match = indexOf(missing.get(i), unexpected);
            if (match >= 0) {
                missing.remove(i);
                unexpected.remove(match);
            }
        }
        return missing.isEmpty() && unexpected.isEmpty()
                ? null
                : "gave wrong rows" + (missing.isEmpty() ? "" : "\n  missing:" + Rows.show(missing))
                        + (unexpected.isEmpty() ? "" : "\n  unexpected:" + Rows.show(unexpected));
    }

    /** How they differ as sequences; null if they do not. */
    @Nullable
    String inOrder(List<List<@Nullable Object>> actual, List<List<@Nullable Object>> expected) {
        for (int i = 0; i < Math.min(actual.size(), expected.size()); i++) {
            if (!matches(actual.get(i), expected.get(i))) {
                String difference = inAnyOrder(actual, expected);
                return difference != null
                        ? difference
                        : "gave the right rows in a wrong order: row " + i + " is " + Rows.format(actual.get(i))
                                + " instead of " + Rows.format(expected.get(i));
            }
        }
        return actual.size() == expected.size() ? null : inAnyOrder(actual, expected);
    }

    int indexOf(List<@Nullable Object> row, List<List<@Nullable Object>> rows) {
        return IntStream.range(0, rows.size())
                .filter(i -> matches(row, rows.get(i)))
                .findFirst()
                .orElse(-1);
    }

    private static List<List<@Nullable Object>> without(
            List<List<@Nullable Object>> rows, List<List<@Nullable Object>> taken) {
        Map<List<@Nullable Object>, Integer> counts = new HashMap<>();
        for (List<@Nullable Object> row : taken) {
            counts.merge(comparable(row), 1, Integer::sum);
        }
        List<List<@Nullable Object>> rest = new ArrayList<>();
        for (List<@Nullable Object> row : rows) {
            if (counts.merge(comparable(row), -1, Integer::sum) < 0) {
                rest.add(row);
            }
        }
        return rest;
    }

    private boolean matches(List<@Nullable Object> one, List<@Nullable Object> other) {
        List<@Nullable Object> left = comparable(one);
        List<@Nullable Object> right = comparable(other);
        return left.equals(right)
                || (left.size() == right.size()
                        && IntStream.range(0, left.size())
                                .allMatch(i -> Objects.equals(left.get(i), right.get(i))
                                        || (left.get(i) instanceof Double a
                                                && right.get(i) instanceof Double b
                                                && isClose(a, b))));
    }

    private boolean isClose(double a, double b) {
        return Double.isFinite(a - b) && Math.abs(a - b) <= tolerance * Math.max(1, Math.max(Math.abs(a), Math.abs(b)));
    }
}
