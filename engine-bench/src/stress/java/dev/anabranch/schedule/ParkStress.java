package dev.anabranch.schedule;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.I_Result;

/** The races of {@link ParkState}. */
public final class ParkStress {
    private ParkStress() {}

    /** The wait ends while the lane parks. */
    @JCStressTest
    @JCStressMeta(CountingLane.class)
    @State
    public static class WaitEnds {
        private final CountingLane lane = new CountingLane();
        private volatile boolean news;

        @Actor
        public void park() {
            lane.runSlice(() -> news, CountingLane.until(() -> news));
        }

        @Actor
        public void publish() {
            news = true;
            lane.wakeIfWaitIsOver();
        }

        @Arbiter
        public void count(I_Result result) {
            result.r1 = lane.resumptions();
        }
    }

    /** A cancel or a request to spill comes while the lane parks for something else. */
    @JCStressTest
    @JCStressMeta(CountingLane.class)
    @State
    public static class WokenRegardless {
        private final CountingLane lane = new CountingLane();
        private volatile boolean cancelled;

        @Actor
        public void park() {
            lane.runSlice(() -> cancelled, CountingLane.until(() -> false));
        }

        @Actor
        public void cancel() {
            cancelled = true;
            lane.wake();
        }

        @Arbiter
        public void count(I_Result result) {
            result.r1 = lane.resumptions();
        }
    }

    /** Two threads wake a parked lane. */
    @JCStressTest
    @JCStressMeta(CountingLane.class)
    @State
    public static class TwoWakers {
        private final CountingLane lane = new CountingLane();
        private volatile boolean news;

        public TwoWakers() {
            lane.runSlice(() -> false, CountingLane.until(() -> news));
        }

        @Actor
        public void publish() {
            news = true;
            lane.wakeIfWaitIsOver();
        }

        @Actor
        public void cancel() {
            lane.wake();
        }

        @Arbiter
        public void count(I_Result result) {
            result.r1 = lane.resumptions();
        }
    }
}
