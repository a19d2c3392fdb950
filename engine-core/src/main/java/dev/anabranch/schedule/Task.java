package dev.anabranch.schedule;

import dev.anabranch.operator.Step;

/** The work of one lane. */
public interface Task {
    /** Works until the slice is over, and returns {@link Step#YIELD}, {@link Step#DONE} or a wait. Never throws. */
    Step runSlice(long startNanos, long sliceNanos);

    /** Says that its wait is over, just before the lane is queued. Called from any thread, perhaps under locks. */
    default void woken() {}

    /** Fails the lane's query with what a host's wait threw outside a slice. */
    void fail(Throwable failure);

    /** Makes the next slice close the lane. Called from any thread. */
    void dismiss();

    /** Called once the lane has ended. */
    void afterEnd();
}
