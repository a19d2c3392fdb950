package dev.anabranch.loop;

import dev.anabranch.term.Routine;
import dev.anabranch.term.Term;
import java.util.Optional;

/** A condition that holds when an integer column lies from {@code min} to {@code max}. */
record ColumnRange(int column, long min, long max) {
    /** The range that a comparison with a constant, or an AND of such on one column, amounts to. */
    static Optional<ColumnRange> of(Term condition) {
        if (condition instanceof Term.Special special && special.construct() == Term.Construct.AND) {
            return condition.operands().stream()
                    .map(ColumnRange::of)
                    .reduce((a, b) -> a.flatMap(first ->
                            b.filter(second -> second.column == first.column).map(first::intersect)))
                    .orElseThrow();
        }
        boolean negated = condition instanceof Term.Special special && special.construct() == Term.Construct.NOT;
        if (!((negated ? condition.operands().get(0) : condition) instanceof Term.Apply comparison)
                || !(comparison.routine() == Routine.LESS || (comparison.routine() == Routine.EQUAL && !negated))) {
            return Optional.empty();
        }
        boolean columnIsLeft = comparison.operands().get(0) instanceof Term.Input;
        if (!(comparison.operands().get(columnIsLeft ? 0 : 1) instanceof Term.Input column)) {
            return Optional.empty();
        }
        return narrowConstant(comparison.operands().get(columnIsLeft ? 1 : 0)).map(bound -> {
            if (comparison.routine() == Routine.EQUAL) {
                return new ColumnRange(column.index(), bound, bound);
            }
            long excluded = negated ? 0 : 1;
            return columnIsLeft != negated
                    ? new ColumnRange(column.index(), Long.MIN_VALUE, bound - excluded)
                    : new ColumnRange(column.index(), bound + excluded, Long.MAX_VALUE);
        });
    }

    private static Optional<Long> narrowConstant(Term term) {
        return Program.fold(term)
                .filter(value -> !value.type().isBytes()
                        && !value.isNull(0)
                        && value.storage().form().bits() <= Integer.SIZE)
                .map(value -> value.getLong(0));
    }

    private ColumnRange intersect(ColumnRange other) {
        return new ColumnRange(column, /* min= */ Math.max(min, other.min), /* max= */ Math.min(max, other.max));
    }
}
