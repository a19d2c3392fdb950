package dev.anabranch.sort;

import dev.anabranch.operator.Step;
import dev.anabranch.spill.RowCodec;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * One lane's way into a sort. It packs rows onto a pile of its own. Once the sort is so large that it is likely to
 * spill, it divides them as they come instead, which saves a trip to the disk.
 */
final class Intake {
    private final SortedRanges ranges;
    private final SortSpace space;
    private final Queue<OfferedRows> offered = new ArrayDeque<>(2);
    private final Queue<Pile> undivided = new ArrayDeque<>(0);
    private Pile own = new Pile(false);
    private @Nullable Chunk chunk;
    private long rowCount;

    Intake(SortedRanges ranges, SortSpace space) {
        this.ranges = ranges;
        this.space = space;
    }

    /** The rows must stay until {@link #work} is done. */
    void offer(OfferedRows rows) {
        if (rows.left() > 0) {
            offered.add(rows);
            rowCount += rows.left();
        }
    }

    /** Does a step's work on the offered rows and returns the step to return; null once it has them all. */
    @Nullable
    Step work() {
        OfferedRows rows = offered.peek();
        if (rows == null) {
            return null;
        }
        if (chunk == null) {
            chunk = space.borrow();
        }
        Division division = ranges.earlyDivision(own);
        if (division == null) {
            pack(rows, chunk.codec());
        } else {
            Step step = catchUp(division);
            if (step != null) {
                return step;
            }
            if (rows.fill(chunk, space.sizes().chunkWeight())) {
                division.distribute(chunk);
                chunk.clear();
            }
        }
        if (rows.left() == 0) {
            offered.remove();
        }
        return offered.isEmpty() ? null : Step.YIELD;
    }

    private void pack(OfferedRows rows, RowCodec codec) {
        Sizes sizes = space.sizes();
        for (long most = own.weight() + sizes.chunkWeight(); rows.left() > 0 && own.weight() < most; ) {
            int packed =
                    codec.pack(rows.batch, rows.rows, rows.next, rows.left(), sizes.fragmentBytes(space.schema.size()));
            own.add(codec, packed, space.shelf, sizes, true);
            rows.next += packed;
        }
    }

    /** Helps to prepare the division, then moves the rows packed so far while they are still in memory. */
    private @Nullable Step catchUp(Division division) {
        Step step = division.prepare();
        if (step != null) {
            return step;
        } else if (own.rowCount() > 0) {
            undivided.addAll(own.cut(space.sizes().chunkWeight()));
            own = new Pile(false);
        }
        if (undivided.isEmpty()) {
            return null;
        }
        division.move(undivided.remove());
        return Step.YIELD;
    }

    /** Hands the last rows to the sort, after {@link #work} is done. */
    void finish() {
        if (chunk != null && chunk.rowCount() > 0) {
            Objects.requireNonNull(ranges.earlyDivision(own)).distribute(chunk);
        }
        if (chunk != null) {
            space.giveBack(chunk);
            chunk = null;
        }
        ranges.add(own, rowCount);
    }

    void close() {
        if (chunk != null) {
            chunk.close();
        }
    }
}
