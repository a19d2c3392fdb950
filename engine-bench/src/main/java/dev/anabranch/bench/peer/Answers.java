package dev.anabranch.bench.peer;

import dev.anabranch.bench.harness.Checks;
import dev.anabranch.bench.harness.Workload;
import dev.anabranch.vector.Row;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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
            List<List<@Nullable Object>> unmatched = new ArrayList<>(theirs.subList(start, end));
            for (Row row : ours.subList(start, end)) {
                OptionalInt match = IntStream.range(0, unmatched.size())
                        .filter(i -> agree(row, unmatched.get(i), compared))
                        .findFirst();
                if (match.isEmpty()) {
                    return Optional.of("the peer has no row " + row + "; it has " + unmatched.get(0));
                }
                unmatched.remove(match.getAsInt());
            }
        }
        return Optional.empty();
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
