package dev.anabranch.window;

import dev.anabranch.function.WindowFrame;
import dev.anabranch.function.WindowFunction;
import dev.anabranch.support.PlainSql;
import dev.anabranch.type.SortKey;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Window functions worked out row by row, from their definitions in SQL. Rows are (partition, key, id, value). */
final class PlainWindows {
    private final List<List<Object>> partition;
    private final Comparator<List<Object>> order;
    private final SortKey key;

    /** The rows of one partition, in order. */
    PlainWindows(List<List<Object>> partition, Comparator<List<Object>> order, SortKey key) {
        this.partition = partition;
        this.order = order;
        this.key = key;
    }

    Object compute(WindowFunction function, int row) {
        List<Object> current = partition.get(row);
        long before = partition.stream()
                .filter(other -> order.compare(other, current) < 0)
                .count();
        long through = partition.stream()
                .filter(other -> order.compare(other, current) <= 0)
                .count();
        int size = partition.size();
        return switch (function.kind()) {
            case ROW_NUMBER -> row + 1L;
            case RANK -> before + 1;
            case DENSE_RANK ->
                1
                        + IntStream.range(0, row)
                                .filter(i -> order.compare(partition.get(i), partition.get(i + 1)) != 0)
                                .count();
            case PERCENT_RANK -> size == 1 ? 0.0 : before / (size - 1.0);
            case CUME_DIST -> through / (double) size;
            case NTILE ->
                LongStream.range(0, size)
                        .map(i -> i % function.count() + 1)
                        .sorted()
                        .toArray()[row];
            case LAG -> shifted(function, row, row - function.count());
            case LEAD -> shifted(function, row, row + function.count());
            default -> overFrame(function, row);
        };
    }

    /** The only default that is used is the row's own value. */
    private Object shifted(WindowFunction function, int row, long other) {
        if (other >= 0 && other < partition.size()) {
            return partition.get((int) other).get(3);
        }
        return function.arguments().size() == 2 ? partition.get(row).get(3) : null;
    }

    private Object overFrame(WindowFunction function, int row) {
        WindowFrame frame = function.frame();
        List<Object> all = IntStream.range(0, partition.size())
                .filter(i -> side(frame, frame.start(), row, i) >= 0 && side(frame, frame.end(), row, i) <= 0)
                .mapToObj(i -> partition.get(i).get(3))
                .toList();
        List<Object> values = all.stream().filter(Objects::nonNull).toList();
        return switch (function.kind()) {
            case FIRST_VALUE -> all.isEmpty() ? null : all.get(0);
            case LAST_VALUE -> all.isEmpty() ? null : all.getLast();
            case COUNT -> (long) (function.arguments().isEmpty() ? all : values).size();
            case MIN -> values.stream().min(PlainSql::compare).orElse(null);
            case MAX -> values.stream().max(PlainSql::compare).orElse(null);
            case SUM -> values.isEmpty() ? null : sum(values);
            default -> values.isEmpty() ? null : sum(values) / (double) values.size();
        };
    }

    private static long sum(List<Object> values) {
        return values.stream().mapToLong(value -> (Integer) value).sum();
    }

    /** Whether another row is before, on or after a bound of a row's frame. */
    private int side(WindowFrame frame, WindowFrame.Bound bound, int row, int other) {
        if (bound.distance() == null) {
            return bound.isFollowing() ? -1 : 1;
        }
        BigDecimal step =
                bound.isFollowing() ? bound.distance() : bound.distance().negate();
        Object from = partition.get(row).get(1);
        Object to = partition.get(other).get(1);
        if (frame.unit() == WindowFrame.Unit.ROWS) {
            return BigDecimal.valueOf((long) other - row).compareTo(step);
        } else if (step.signum() == 0 || from == null || to == null) {
            return order.compare(partition.get(other), partition.get(row));
        }
        int direction = key.descending() ? -1 : 1;
        return from instanceof Double number
                ? direction * PlainSql.compare(to, number + direction * step.doubleValue())
                : exact(to)
                        .subtract(exact(from))
                        .multiply(BigDecimal.valueOf(direction))
                        .compareTo(step);
    }

    private static BigDecimal exact(Object key) {
        return key instanceof LocalDate date ? BigDecimal.valueOf(date.toEpochDay()) : new BigDecimal(key.toString());
    }
}
