package dev.anabranch.table;

import dev.anabranch.key.KeyHasher;
import dev.anabranch.type.Hashing;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Vector;
import java.util.BitSet;
import java.util.List;
import java.util.LongSummaryStatistics;

/**
 * How many different values a column has, NULL among them. Integers from a narrow range get a bit each, so their count
 * is exact. Other values are hashed to bits, and their count follows from the share of bits that stay clear.
 */
record DistinctValues(long count, boolean isUnique) {
    private static final int MOST_BITS = 1 << 28;
    private static final int EXACT_BITS_PER_ROW = 64;
    private static final int FEWEST_BITS = 1 << 16;
    private static final int BATCH_ROWS = 4096;

    static DistinctValues of(List<Segment> segments, int column, long rowCount) {
        LongSummaryStatistics range = Segment.rangeOf(segments, column);
        long span = range.getMax() - range.getMin();
        if (range.getCount() > 0 && span >= 0 && span < bits(EXACT_BITS_PER_ROW * rowCount)) {
            long count = countExactly(segments, column, range.getMin()) + (range.getCount() < rowCount ? 1 : 0);
            return new DistinctValues(count, count == rowCount);
        }
        return new DistinctValues(Math.min(rowCount, estimate(segments, column, bits(rowCount))), false);
    }

    private static int bits(long wanted) {
        return (int) Math.min(MOST_BITS, Math.max(FEWEST_BITS, wanted));
    }

    private static long countExactly(List<Segment> segments, int column, long least) {
        BitSet seen = new BitSet();
        for (Segment segment : segments) {
            Vector values = segment.rows().column(column);
            for (int row = 0; row < segment.rows().rowCount(); row++) {
                if (!values.isNull(row)) {
                    seen.set((int) (values.getLong(row) - least));
                }
            }
        }
        return seen.cardinality();
    }

    private static long estimate(List<Segment> segments, int column, int bits) {
        BitSet seen = new BitSet(bits);
        KeyHasher hasher = new KeyHasher(new int[] {column});
        for (Segment segment : segments) {
            Batch rows = segment.rows();
            for (int from = 0; from < rows.rowCount(); from += BATCH_ROWS) {
                int count = Math.min(BATCH_ROWS, rows.rowCount() - from);
                long[] hashes = hasher.hash(rows.slice(from, count), 0);
                for (int row = 0; row < count; row++) {
                    // One round spreads evenly spaced values more evenly than chance, which the formula assumes.
                    long mixed = Hashing.ofWord(0, hashes[row] ^ (hashes[row] >>> Integer.SIZE));
                    seen.set((int) (((mixed >>> Integer.SIZE) * bits) >>> Integer.SIZE));
                }
            }
        }
        return Math.round(-bits * Math.log1p(-(double) seen.cardinality() / bits));
    }
}
