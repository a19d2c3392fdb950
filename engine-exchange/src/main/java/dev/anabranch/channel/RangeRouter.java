package dev.anabranch.channel;

import dev.anabranch.exchange.Routing;
import dev.anabranch.key.Buckets;
import dev.anabranch.key.RowOrder;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;

/**
 * Sends each row to the outlet after the last bound that does not exceed it. Over sorted rows it ends the outlets that
 * they have left behind. Otherwise each merge would wait for every producer's end, with all rows in worktables meanwhile.
 */
final class RangeRouter implements Router {
    private final RowOrder order;
    private final RowOrder boundOrder;
    private final Batch bounds;
    private final long[] boundPrefixes;
    private final boolean splitsHotValues;
    private final Buckets buckets;

    /** For each bound, the first bound that equals it. */
    private final int[] firstEqual;

    /** For each bound, how many rows have equalled it. */
    private final int[] hits;

    private final boolean isSorted;
    private int passed;
    private long[] prefixes = Scratch.NO_LONGS;
    private int[] outletOfRow = Scratch.NO_INTS;

    RangeRouter(Schema schema, Routing.Range range, Batch bounds, int outletCount, boolean isSorted) {
        this.isSorted = isSorted;
        this.bounds = bounds;
        order = new RowOrder(schema, range.keys());
        boundOrder = new RowOrder(range.keySchema(schema), range.keys());
        boundPrefixes = boundOrder.prefixes(bounds, Scratch.NO_LONGS);
        splitsHotValues = range.splitsHotValues();
        buckets = new Buckets(outletCount);
        hits = new int[bounds.rowCount()];
        firstEqual = new int[bounds.rowCount()];
        for (int i = 1; i < firstEqual.length; i++) {
            firstEqual[i] = boundOrder.compare(bounds, i - 1, boundOrder, bounds, i) == 0 ? firstEqual[i - 1] : i;
        }
    }

    @Override
    public void route(Batch batch, Outlet[] outlets) {
        int count = batch.rowCount();
        prefixes = order.prefixes(batch, prefixes);
        outletOfRow = Scratch.atLeast(outletOfRow, count);
        for (int row = 0; row < count; row++) {
            outletOfRow[row] = outletOf(batch, row);
        }
        buckets.fill(outletOfRow, count);
        Router.assign(buckets, outlets);
        if (isSorted && count > 0) {
            int after = boundsUpTo(batch, count - 1);
            for (int lowest = isHot(batch, count - 1, after) ? firstEqual[after - 1] : after;
                    passed < lowest;
                    passed++) {
                outlets[passed].pass();
            }
        }
    }

    private int outletOf(Batch batch, int row) {
        int after = boundsUpTo(batch, row);
        if (!isHot(batch, row, after)) {
            return after;
        }
        int bound = after - 1;
        return firstEqual[bound] + Math.floorMod(hits[bound]++, after - firstEqual[bound] + 1);
    }

    /** Whether a row is to be shared among the outlets that touch the last bound before it. */
    private boolean isHot(Batch batch, int row, int after) {
        return splitsHotValues && after > 0 && compare(batch, row, after - 1) == 0;
    }

    /** How many bounds do not exceed a row. */
    private int boundsUpTo(Batch batch, int row) {
        int low = 0;
        int high = bounds.rowCount();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (compare(batch, row, middle) < 0) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    private int compare(Batch batch, int row, int bound) {
        return order.compare(prefixes[row], batch, row, boundOrder, boundPrefixes[bound], bounds, bound);
    }
}
