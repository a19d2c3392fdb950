package dev.anabranch.source;

import dev.anabranch.expression.Expression;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/** A host's table. Many queries may use one source at the same time. */
public interface TableSource {
    /** What a source does with a condition that the planner offers it. */
    enum FilterSupport {
        /** Nothing; it is not passed on. */
        NONE,
        /** It may leave out rows that fail it. The engine still tests the rest. */
        PARTIAL,
        /** It leaves out every row for which the condition is not true. */
        EXACT
    }

    Schema schema();

    /** Cuts the table into splits, in source order, each row in exactly one. Called once per scan of a query. */
    List<Split> splits(ScanRequest request);

    /** What {@code explain()} and errors call it. */
    default String name() {
        return getClass().getSimpleName();
    }

    /** About how many rows it has. A small table is scanned by one lane. It must not block. */
    default OptionalLong rowCount() {
        return OptionalLong.empty();
    }

    /**
     * Whether {@link #splits} and its splits and readers may block. If so, they are called on a separate pool and hold
     * up no worker.
     */
    default Blocking blocking() {
        return Blocking.NEVER;
    }

    /** About how many different values a column has, for ordering joins. */
    default OptionalLong distinctCount(String column) {
        return OptionalLong.empty();
    }

    /** Whether a column never has a value twice, not even NULL. Answers rely on this, so it must not be a guess. */
    default boolean isUnique(String column) {
        return false;
    }

    /**
     * Bounds of a column's values other than NULL, with which a join leaves out rows of its other input. Answers rely on
     * them for as long as a plan is used, so only a column that cannot outgrow them should have any.
     */
    default Optional<Bounds> bounds(String column) {
        return Optional.empty();
    }

    /** About what share of its rows, from 0 to 1, meets a condition, for planning joins. */
    default OptionalDouble selectivity(Expression condition) {
        return OptionalDouble.empty();
    }

    /** The order of its rows, split after split. A scan checks it where a plan relies on it. */
    default List<SortKey> order() {
        return List.of();
    }

    /** Asked for each part of an AND that filters this table directly. */
    default FilterSupport supports(Expression condition) {
        return FilterSupport.NONE;
    }
}
