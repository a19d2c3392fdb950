package dev.anabranch.bench.peer;

import dev.anabranch.bench.harness.Checks;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.vector.Row;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Compares our answer with a peer's: exactly for exact types, and where the peer gives a double, to 1e-9 of it or to
 * our last digit. Rows that tie in the workload's order may come in any order.
 */
public final class Answers {
    private static final double RELATIVE_TOLERANCE = 1e-9;

    private Answers() {}

    /** Records every one of our answers that differs from the peer's. */
    public static void check(
            Workload workload, Set<List<Row>> ours, List<List<@Nullable Object>> theirs, Checks checks) {
        ours.forEach(
                rows -> difference(workload, rows, theirs).ifPresent(how -> checks.wrongAnswer(workload.name(), how)));
    }

    /** The first difference, if there is one. */
    public static Optional<String> difference(Workload workload, List<Row> ours, List<List<@Nullable Object>> theirs) {
        if (ours.size() != theirs.size()) {
            return Optional.of(ours.size() + " rows instead of " + theirs.size());
        }
        int[] order = workload.plan().schema().indexesOf(workload.orderColumns());
        int[] all = IntStream.range(0, workload.plan().schema().size()).toArray();
        for (int start = 0, end = 0; start < ours.size(); start = end) {
            while (end < ours.size() && agree(ours.get(end), theirs.get(start), order)) {
                end++;
            }
            if (end == start) {
                return Optional.of("row " + start + " is " + ours.get(start) + " instead of " + theirs.get(start));
            }
            // Of a tie that the limit may have cut, only the keys are certain.
            int[] compared = workload.hasLimit() && end == ours.size() && end - start > 1 ? order : all;
            Optional<String> difference =
                    differenceInTie(ours.subList(start, end), theirs.subList(start, end), compared);
            if (difference.isPresent()) {
                return difference;
            }
        }
        return Optional.empty();
    }

    /** Rows are first sorted into bins by the columns that must be equal, so that a large tie takes linear time. */
    private static Optional<String> differenceInTie(
            List<Row> ours, List<List<@Nullable Object>> theirs, int[] columns) {
        int[] exact = Arrays.stream(columns)
                .filter(i -> theirs.stream().allMatch(row -> i < row.size() && !(row.get(i) instanceof Double)))
                .toArray();
        Map<Integer, List<List<@Nullable Object>>> bins = new HashMap<>();
        for (List<@Nullable Object> row : theirs) {
            bins.computeIfAbsent(binOf(row, exact), bin -> new ArrayList<>()).add(row);
        }
        for (Row row : ours) {
            List<List<@Nullable Object>> unmatched = bins.getOrDefault(binOf(row.values(), exact), List.of());
            OptionalInt match = IntStream.range(0, unmatched.size())
                    .filter(i -> agree(row, unmatched.get(i), columns))
                    .findFirst();
            if (match.isEmpty()) {
                List<@Nullable Object> example = unmatched.isEmpty() ? theirs.get(0) : unmatched.get(0);
                return Optional.of("the peer has no row " + row + "; it has " + example);
            }
            unmatched.remove(match.getAsInt());
        }
        return Optional.empty();
    }

    private static int binOf(List<@Nullable Object> row, int[] columns) {
        return Arrays.deepHashCode(Arrays.stream(columns)
                .mapToObj(row::get)
                .map(value -> value instanceof Number number ? Double.valueOf(number.doubleValue() + 0.0) : value)
                .toArray());
    }

    private static boolean agree(Row ours, List<@Nullable Object> theirs, int[] columns) {
        return ours.schema().size() == theirs.size()
                && Arrays.stream(columns).allMatch(i -> agree(ours.get(i), theirs.get(i)));
    }

    private static boolean agree(@Nullable Object ours, @Nullable Object theirs) {
        if (ours instanceof Number mine && theirs instanceof Double approximate) {
            double lastDigit =
                    mine instanceof BigDecimal decimal ? decimal.ulp().doubleValue() : 0;
            return Double.compare(mine.doubleValue(), approximate) == 0
                    || (Double.isFinite(approximate)
                            && Math.abs(mine.doubleValue() - approximate)
                                    <= Math.max(lastDigit, RELATIVE_TOLERANCE * Math.abs(approximate)));
        } else if (ours instanceof Number && theirs instanceof Number) {
            return new BigDecimal(ours.toString()).compareTo(new BigDecimal(theirs.toString())) == 0;
        }
        return Objects.deepEquals(ours, theirs);
    }
}
