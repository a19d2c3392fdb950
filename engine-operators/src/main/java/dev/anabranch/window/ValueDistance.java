package dev.anabranch.window;

import dev.anabranch.error.QueryException;
import dev.anabranch.type.Int128;
import dev.anabranch.type.Ordering;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Vector;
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
    void find(Piece piece, boolean isEnd, long[] out) {
        Vector keys = piece.batch().column(column);
        long[] peerStarts = piece.peers.starts();
        long[] partitionStarts = piece.partitions.starts();
        long[] partitionEnds = piece.partitions.ends();
        Search search = new Search(piece.cursor(column), isEnd);
        long found = piece.first;
        for (int i = 0; i < piece.count; i++) {
            if (keys.isNull(i)) {
                found = isEnd ? piece.peers.ends()[i] : peerStarts[i];
            } else if (i == 0 || peerStarts[i] != peerStarts[i - 1]) {
                aim(keys, i, search.target);
                found = i == 0 ? search.backUp(found, partitionStarts[0]) : Math.max(found, partitionStarts[i]);
                found = search.gallop(found, partitionEnds[i]);
            }
            out[i] = found;
        }
    }

    /** A target beyond 128 bits stops there, which is still beyond every key. */
    private void aim(Vector keys, int row, Int128 target) {
        if (type.isDouble()) {
            long rank = Ordering.rank(keys.getDouble(row) + step);
            target.set(rank >> 63, rank);
            return;
        }
        long word = keys.getLong(row);
        long high = keys.getHigh(row);
        long low = word + stepLow;
        long sum = high + stepHigh + (Long.compareUnsigned(low, word) < 0 ? 1 : 0);
        boolean overflows = ((high ^ sum) & (stepHigh ^ sum)) < 0;
        target.set(overflows ? Long.MAX_VALUE ^ (high >> 63) : sum, low);
    }

    /** Looks for a target in steps that double, so that a near one takes no other block. */
    private final class Search {
        final Int128 target = new Int128();
        private final ColumnCursor keys;
        private final boolean passesTies;

        Search(ColumnCursor keys, boolean passesTies) {
            this.keys = keys;
            this.passesTies = passesTies;
        }

        /** A position, from {@code start} to {@code from}, before which all rows are passed. */
        long backUp(long from, long start) {
            long position = from;
            for (long stride = 1; position > start && !isPassed(position - 1); stride *= 2) {
                position = Math.max(start, position - stride);
            }
            return position;
        }

        long gallop(long from, long end) {
            long found = from;
            long stride = 1;
            while (found + stride <= end && isPassed(found + stride - 1)) {
                found += stride;
                stride *= 2;
            }
            for (stride /= 2; stride > 0; stride /= 2) {
                if (found + stride <= end && isPassed(found + stride - 1)) {
                    found += stride;
                }
            }
            return found;
        }

        private boolean isPassed(long position) {
            ColumnCursor.Values values = keys.at(position);
            int row = values.rowAt(position);
            if (values.vector.isNull(row)) {
                return key.nullsFirst();
            }
            long low = type.isDouble() ? Ordering.rank(values.vector.getDouble(row)) : values.vector.getLong(row);
            long high = type.isWide() ? values.vector.getHigh(row) : low >> 63;
            int result = Ordering.compare(high, low, target.high(), target.low());
            return result == 0 ? passesTies : (result < 0) != key.descending();
        }
    }
}
