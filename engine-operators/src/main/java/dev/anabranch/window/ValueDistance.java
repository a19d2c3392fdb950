package dev.anabranch.window;

import dev.anabranch.error.QueryException;
import dev.anabranch.store.RowStore;
import dev.anabranch.type.Int128;
import dev.anabranch.type.Ordering;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;

/** A bound of a RANGE frame that lies some way from the current row's key. A NULL key reaches only its peers. */
final class ValueDistance {
    private final SortKey key;
    private final int column;
    private final Type type;

    /** What is added to the current key: as a double, or as the halves of an exact number at the key's scale. */
    private final double step;

    private final long stepHigh;
    private final long stepLow;

    ValueDistance(SortKey key, Schema input, BigDecimal distance, boolean isFollowing) {
        this.key = key;
        column = input.indexOf(key.column());
        type = input.column(column).type();
        if (type.isBytes() || type.equals(Type.BOOLEAN)) {
            throw QueryException.invalidPlan(
                    "a RANGE frame with a distance needs a number, DATE or TIMESTAMP as its order key, not " + type);
        }
        BigDecimal signed = (isFollowing == key.descending() ? distance.negate() : distance).stripTrailingZeros();
        step = signed.doubleValue();
        boolean fits = type.isDouble()
                ? Double.isFinite(step)
                : signed.scale() <= type.scale()
                        && (long) signed.precision() - signed.scale() + type.scale() <= Type.MAX_PRECISION;
        if (!fits) {
            throw QueryException.invalidPlan(
                    "the distance " + distance + " is too large or too fine for a RANGE frame over " + type);
        }
        BigInteger digits = type.isDouble()
                ? BigInteger.ZERO
                : signed.movePointRight(type.scale()).toBigIntegerExact();
        stepHigh = digits.shiftRight(Long.SIZE).longValue();
        stepLow = digits.longValue();
    }

    /** Lists, for each row, the first position that is not before its bound or, for an end, that is after it. */
    void find(Piece piece, boolean isEnd, int[] out) {
        RowStore store = piece.rows.store();
        Int128 target = new Int128();
        int found = 0;
        for (int i = 0; i < piece.count; i++) {
            if (store.isNull(piece.addresses[i], column)) {
                found = isEnd ? piece.peerEnds[i] : piece.peerStarts[i];
            } else if (i == 0 || piece.peerStarts[i] != piece.peerStarts[i - 1]) {
                aim(store, piece.addresses[i], target);
                found = gallop(
                        piece.rows, Math.max(found, piece.partitionStarts[i]), piece.partitionEnds[i], target, isEnd);
            }
            out[i] = found;
        }
    }

    /** A target beyond 128 bits stops there, which is still beyond every key. */
    private void aim(RowStore store, int address, Int128 target) {
        long word = store.word(address, store.layout().word(column));
        if (type.isDouble()) {
            long rank = Ordering.rank(Double.longBitsToDouble(word) + step);
            target.set(rank >> 63, rank);
            return;
        }
        long high = high(store, address, word);
        long low = word + stepLow;
        long sum = high + stepHigh + (Long.compareUnsigned(low, word) < 0 ? 1 : 0);
        boolean overflows = ((high ^ sum) & (stepHigh ^ sum)) < 0;
        target.set(overflows ? Long.MAX_VALUE ^ (high >> 63) : sum, low);
    }

    private long high(RowStore store, int address, long low) {
        return type.isWide() ? store.word(address, store.layout().word(column) + 1) : low >> 63;
    }

    private int gallop(OrderedRows rows, int from, int end, Int128 target, boolean passesTies) {
        int found = from;
        long stride = 1;
        while (found + stride <= end && isPassed(rows, (int) (found + stride - 1), target, passesTies)) {
            found += (int) stride;
            stride *= 2;
        }
        for (stride /= 2; stride > 0; stride /= 2) {
            if (found + stride <= end && isPassed(rows, (int) (found + stride - 1), target, passesTies)) {
                found += (int) stride;
            }
        }
        return found;
    }

    private boolean isPassed(OrderedRows rows, int position, Int128 target, boolean passesTies) {
        RowStore store = rows.store();
        int address = rows.address(position);
        if (store.isNull(address, column)) {
            return key.nullsFirst();
        }
        long word = store.word(address, store.layout().word(column));
        long low = type.isDouble() ? Ordering.rankOfBits(word) : word;
        int result = Ordering.compare(high(store, address, low), low, target.high(), target.low());
        return result == 0 ? passesTies : (result < 0) != key.descending();
    }
}
