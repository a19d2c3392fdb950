package dev.anabranch.sort;

import dev.anabranch.operator.OperatorFactory;

/** The factory of an operator whose rows all go through one sort, which answers for its lanes and its memory. */
public abstract class SortingFactory implements OperatorFactory {
    protected final SortedRanges ranges;

    protected SortingFactory(SortedRanges ranges) {
        this.ranges = ranges;
    }

    @Override
    public final int usefulLanes() {
        return ranges.usefulLanes();
    }

    @Override
    public final long spillableBytes() {
        return ranges.spillableBytes();
    }

    @Override
    public final void spill() {
        ranges.spill();
    }

    @Override
    public final void close() {
        ranges.close();
    }
}
