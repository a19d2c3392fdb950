package dev.anabranch.type;

import java.util.List;
import java.util.stream.Collectors;

/** One column of an order. NULLs come last in both directions unless {@link #withNullsFirst} says otherwise. */
public record SortKey(String column, boolean descending, boolean nullsFirst) {
    public static SortKey asc(String column) {
        return new SortKey(column, false, false);
    }

    public static SortKey desc(String column) {
        return new SortKey(column, true, false);
    }

    public static List<String> columnsOf(List<SortKey> keys) {
        return keys.stream().map(SortKey::column).toList();
    }

    /** The keys as SQL would list them. */
    public static String describe(List<SortKey> keys) {
        return keys.stream().map(SortKey::toString).collect(Collectors.joining(", "));
    }

    public SortKey withNullsFirst() {
        return new SortKey(column, descending, true);
    }

    /** The same direction on another column. */
    public SortKey on(String otherColumn) {
        return new SortKey(otherColumn, descending, nullsFirst);
    }

    @Override
    public String toString() {
        return column + (descending ? " DESC" : "") + (nullsFirst ? " NULLS FIRST" : "");
    }
}
