package dev.anabranch.schedule;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The runnable lanes, and the choice of which runs next. Called under the scheduler's lock. */
public interface RunQueue {
    /** Adds a lane; {@code first} asks that it go before the other lanes of its query. */
    void add(Lane lane, boolean first);

    @Nullable
    Lane poll();

    boolean isEmpty();

    /** Reports the time that a slice took. */
    default void charge(Lane lane, long nanos) {}

    /** Shares the CPU equally between queries, however many lanes each has. */
    static RunQueue fair() {
        return new FairRunQueue();
    }

    /** Leaves the choice to a function from the number of runnable lanes, oldest first, to the index of one. */
    static RunQueue chosenBy(IntUnaryOperator chooser) {
        List<Lane> lanes = new ArrayList<>();
        return new RunQueue() {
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
        };
    }
}
