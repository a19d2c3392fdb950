package dev.anabranch.aggregate;

import dev.anabranch.operator.OperatorContext;
import dev.anabranch.spill.PageShelf;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All the partitions of one aggregate, as bundles for its output lanes to claim. Any page may spill. Thread-safe. */
final class Backlog {
    /** Small partitions are merged together, up to about this many rows. */
    private static final long BUNDLE_ROWS = 4096;

    private static final int FEWEST_FIRST_PARTITIONS = 16;

    /**
     * Pieces among which are all the rows of each of their groups.
     *
     * @param level how often they have been partitioned
     */
    record Bundle(int level, Deque<Partitions.Piece> pieces) {}

    final PageShelf shelf;
    final Sizes sizes;

    private final Deque<Bundle> bundles = new ArrayDeque<>();
    private @Nullable Partitions first;

    Backlog(OperatorContext context) {
        shelf = new PageShelf(context.memory(), context.spill());
        sizes = new Sizes(context.memory());
    }

    /**
     * Where the input lanes put their rows. The first lane to ask says how many to expect, since each partition has a cost
     * of its own. If that is too few, the output lanes partition them again.
     */
    synchronized Partitions first(long expectedRows) {
        if (first == null) {
            first = newPartitions(1, Math.max(FEWEST_FIRST_PARTITIONS, expectedRows / (BUNDLE_ROWS / 2)));
        }
        return first;
    }

    Partitions newPartitions(int level, long wanted) {
        return new Partitions(shelf, sizes, level, sizes.partitionCount(wanted));
    }

    /** Takes finished partitions. They are claimed first, which bounds how many wait. */
    synchronized void add(Partitions partitions) {
        // Finer partitions stay apart: bundled again, they could be just as large as before.
        long mostRows = partitions.level == 1 ? BUNDLE_ROWS : 0;
        long rows = mostRows;
        for (List<Partitions.Piece> pieces : partitions.filled()) {
            if (rows >= mostRows) {
                bundles.push(new Bundle(partitions.level, new ArrayDeque<>()));
                rows = 0;
            }
            for (Partitions.Piece piece : pieces) {
                bundles.getFirst().pieces.add(piece);
                rows += piece.page().rowCount();
            }
            pieces.clear();
        }
    }

    /** How many bundles wait. Like {@link #claim}, it may be asked only after every input lane has finished. */
    synchronized int bundleCount() {
        if (first != null) {
            add(first);
            first = null;
        }
        return bundles.size();
    }

    synchronized @Nullable Bundle claim() {
        return bundleCount() == 0 ? null : bundles.pop();
    }
}
