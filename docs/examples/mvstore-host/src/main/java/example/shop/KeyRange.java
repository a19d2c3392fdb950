package example.shop;

import dev.anabranch.expression.Comparison;
import dev.anabranch.expression.Expression;
import java.util.Optional;

/** The keys from {@code first} to {@code last}, both included. */
record KeyRange(long first, long last) {
    static final KeyRange ALL = new KeyRange(Long.MIN_VALUE, Long.MAX_VALUE);
    private static final KeyRange NONE = new KeyRange(1, 0);

    /** The keys that meet a condition, if it compares the key column with an integer. */
    static Optional<KeyRange> of(Expression condition, String keyColumn) {
        return Comparison.of(condition)
                .filter(comparison -> comparison.column().equals(keyColumn))
                .filter(comparison -> comparison.literal().type().isInteger())
                .flatMap(KeyRange::of);
    }

    private static Optional<KeyRange> of(Comparison comparison) {
        if (!(comparison.literal().value() instanceof Number number)) {
            return Optional.of(NONE); // No comparison with NULL is true.
        }
        long key = number.longValue();
        return switch (comparison.operation()) {
            case EQUAL -> Optional.of(new KeyRange(key, key));
            case LESS -> Optional.of(key == ALL.first ? NONE : new KeyRange(ALL.first, key - 1));
            case LESS_OR_EQUAL -> Optional.of(new KeyRange(ALL.first, key));
            case GREATER -> Optional.of(key == ALL.last ? NONE : new KeyRange(key + 1, ALL.last));
            case GREATER_OR_EQUAL -> Optional.of(new KeyRange(key, ALL.last));
            default -> Optional.empty();
        };
    }

    KeyRange and(KeyRange other) {
        return new KeyRange(Math.max(first, other.first), Math.min(last, other.last));
    }

    boolean isEmpty() {
        return first > last;
    }
}
