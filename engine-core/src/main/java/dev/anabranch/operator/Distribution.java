package dev.anabranch.operator;

import java.util.List;
import java.util.Locale;

/** How rows are spread over the lanes of a pipeline. */
public record Distribution(Kind kind, List<String> columns) {
    public static final Distribution ONE_LANE = new Distribution(Kind.ONE_LANE, List.of());
    public static final Distribution ANY = new Distribution(Kind.ANY, List.of());
    public static final Distribution REPLICATED = new Distribution(Kind.REPLICATED, List.of());

    /** The ways of spreading. */
    public enum Kind {
        ONE_LANE,
        /** Each row is in some lane. */
        ANY,
        /** Rows that are equal in the columns share a lane, chosen by the hash that all exchanges of a query use. */
        HASHED,
        /** Rows that are equal in the columns share a lane, chosen in some other way. */
        GROUPED,
        /** Every lane has every row. */
        REPLICATED
    }

    public Distribution {
        columns = List.copyOf(columns);
    }

    public boolean isOneLane() {
        return kind == Kind.ONE_LANE;
    }

    public boolean isReplicated() {
        return kind == Kind.REPLICATED;
    }

    /** Whether rows that are equal in these keys share a lane. */
    public boolean keepsTogether(List<String> keys) {
        return isOneLane() || (!columns.isEmpty() && keys.containsAll(columns));
    }

    @Override
    public String toString() {
        return kind.name().toLowerCase(Locale.ROOT).replace('_', ' ') + (columns.isEmpty() ? "" : " by " + columns);
    }
}
