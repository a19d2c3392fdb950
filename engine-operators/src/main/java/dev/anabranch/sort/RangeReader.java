package dev.anabranch.sort;

import dev.anabranch.operator.Step;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Selector;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One lane's share of a sort's output: it claims and sorts one range after another, and helps to make them. */
public final class RangeReader {
    private final SortedRanges ranges;
    private final SortSpace space;
    private final Selector selector = new Selector();
    private @Nullable Chunk chunk;
    private long number;
    private int next;
    private int[] rows = Scratch.NO_INTS;

    RangeReader(SortedRanges ranges, SortSpace space) {
        this.ranges = ranges;
        this.space = space;
    }

    /**
     * Moves to a later range and returns null, or else returns the step to return: {@link Step#DONE} if none is left.
     */
    public @Nullable Step advance() {
        release();
        SortedRanges.Range range = ranges.claim();
        if (range == null) {
            Step step = ranges.help();
            if (step == Step.Status.DONE) {
                space.dropIdleChunks();
            }
            return step;
        }
        chunk = space.borrow();
        chunk.load(range.pile());
        chunk.sort(range.pile().isTied());
        number = range.number();
        next = 0;
        return null;
    }

    /** The range's place among all, from 0. */
    public long number() {
        return number;
    }

    /** The range's rows, of which there is at least one. */
    public Chunk chunk() {
        return Objects.requireNonNull(chunk);
    }

    /** The range's next rows in order, valid until the next call; null after the last, or before the first range. */
    @Nullable
    Batch read(long mostRows) {
        if (chunk == null || next == chunk.rowCount()) {
            return null;
        }
        int count = (int) Math.min(Math.min(mostRows, space.context.batchRows()), chunk.rowCount() - next);
        rows = Scratch.atLeast(rows, count);
        System.arraycopy(chunk.order(), next, rows, 0, count);
        next += count;
        return selector.select(chunk.batch(), rows, count);
    }

    /** Gives up the range. */
    public void release() {
        if (chunk != null) {
            space.giveBack(chunk);
            chunk = null;
        }
    }

    public void close() {
        if (chunk != null) {
            chunk.close();
            chunk = null;
        }
    }
}
