package dev.anabranch.operator;

/** How other threads reach a lane. No method takes the query's lock, and all may be called at any time. */
public interface LaneHandle {
    /** Has the lane run again, even if it is just about to park. */
    void wake();

    /** Wakes the lane if it is parked and its wait is over. Call it after publishing, with a volatile write, what it may wait for. */
    void wakeIfWaitIsOver();

    /** Ends the lane, because nothing needs its output any more. */
    void dismiss();
}
