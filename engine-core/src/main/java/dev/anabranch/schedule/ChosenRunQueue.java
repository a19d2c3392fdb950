package dev.anabranch.schedule;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Leaves the choice to a function from the number of runnable lanes, oldest first, to the index of one. */
final class ChosenRunQueue implements RunQueue {
    private final List<Lane> lanes = new ArrayList<>();
    private final IntUnaryOperator chooser;

    ChosenRunQueue(IntUnaryOperator chooser) {
        this.chooser = chooser;
    }

    @Override
    public void add(Lane lane, boolean first) {
        lanes.add(lane);
    }

    @Override
    public @Nullable Lane poll() {
        return lanes.isEmpty() ? null : lanes.remove(chooser.applyAsInt(lanes.size()));
    }

    @Override
    public boolean isEmpty() {
        return lanes.isEmpty();
    }
}
