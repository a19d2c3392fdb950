package dev.anabranch.support;

import dev.anabranch.testing.RowAssertions;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** SQL's equality and order of Java values, written without any of the engine's code. */
public final class PlainSql {
    private PlainSql() {}

    /** A row whose {@code equals} is SQL's "not distinct". */
    public static List<Object> comparable(List<Object> row) {
        return row.stream()
                .map(value -> value instanceof byte[] bytes
                        ? HexFormat.of().formatHex(bytes)
                        : value instanceof Double number ? (Object) (number + 0.0) : value)
                .toList();
    }

    /** Compares two values of one type that are not NULL. */
    @SuppressWarnings("unchecked")
    public static int compare(Object a, Object b) {
        return switch (a) {
            case String text ->
                Arrays.compare(
                        text.codePoints().toArray(), ((String) b).codePoints().toArray());
            case byte[] bytes -> Arrays.compareUnsigned(bytes, (byte[]) b);
            case Double number -> Double.compare(number + 0.0, (Double) b + 0.0);
            default -> ((Comparable<Object>) a).compareTo(b);
        };
    }

    public static Comparator<List<Object>> order(Schema schema, SortKey... keys) {
        return Stream.of(keys)
                .map(key -> order(schema.indexOf(key.column()), key))
                .reduce(Comparator::thenComparing)
                .orElseThrow();
    }

    private static Comparator<List<Object>> order(int column, SortKey key) {
        Comparator<Object> values = key.descending() ? (a, b) -> compare(b, a) : PlainSql::compare;
        return Comparator.comparing(
                row -> row.get(column),
                key.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values));
    }

    /** Checks that both have the same rows, as often, in any order. */
    public static void assertSameRows(Object what, List<List<Object>> actual, List<List<Object>> expected) {
        RowAssertions.assertSame(what, allComparable(actual), allComparable(expected), false);
    }

    public static void assertSameSequence(Object what, List<List<Object>> actual, List<List<Object>> expected) {
        RowAssertions.assertSame(what, allComparable(actual), allComparable(expected), true);
    }

    private static List<List<Object>> allComparable(List<List<Object>> rows) {
        return rows.stream().map(PlainSql::comparable).toList();
    }
}
