package dev.anabranch.channel;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.anabranch.operator.WaitReason;
import dev.anabranch.schedule.CountingLane;
import java.util.concurrent.atomic.AtomicInteger;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.I_Result;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** The hand-shakes between the two ends of a {@link Channel}. */
public final class ChannelStress {
    private static final Parcel PARCEL = new Parcel.Marker(0, true);

    private ChannelStress() {}

    /** A channel of one packet, whose producer has another that stays open. */
    private static final class Ends {
        final CountingLane producer = new CountingLane();
        final CountingLane consumer = new CountingLane();
        final Channel channel = new Channel(0, producer, consumer, 1, new AtomicInteger(2));

        static Ends full() {
            Ends ends = new Ends();
            ends.channel.send(PARCEL);
            return ends;
        }

        void awaitRows() {
            ChannelWait wait = new ChannelWait.ForRows(new Channel[] {channel}, WaitReason.NO_PACKET);
            wait.add(channel);
            consumer.runSlice(() -> channel.poll() != null || channel.isFinished(), wait);
        }

        void awaitRoom() {
            ChannelWait wait = new ChannelWait.ForRoom(new Channel[] {channel}, WaitReason.CHANNEL_FULL, full -> {});
            wait.add(channel);
            producer.runSlice(channel::accepts, wait);
        }
    }

    /** A parcel comes while its consumer parks. */
    @JCStressTest
    @JCStressMeta(CountingLane.class)
    @State
    public static class Send {
        private final Ends ends = new Ends();

        @Actor
        public void consumer() {
            ends.awaitRows();
        }

        @Actor
        public void producer() {
            ends.channel.send(PARCEL);
        }

        @Arbiter
        public void count(I_Result result) {
            result.r1 = ends.consumer.resumptions();
        }
    }

    /** The data ends while its consumer parks. */
    @JCStressTest
    @JCStressMeta(CountingLane.class)
    @State
    public static class End {
        private final Ends ends = new Ends();

        @Actor
        public void consumer() {
            ends.awaitRows();
        }

        @Actor
        public void producer() {
            ends.channel.end();
        }

        @Arbiter
        public void count(I_Result result) {
            result.r1 = ends.consumer.resumptions();
        }
    }

    /** Room is made while the producer parks. */
    @JCStressTest
    @JCStressMeta(CountingLane.class)
    @State
    public static class Poll {
        private final Ends ends = Ends.full();

        @Actor
        public void producer() {
            ends.awaitRoom();
        }

        @Actor
        public void consumer() {
            ends.channel.poll();
        }

        @Arbiter
        public void count(I_Result result) {
            result.r1 = ends.producer.resumptions();
        }
    }

    /** The consumer leaves while the producer parks. */
    @JCStressTest
    @JCStressMeta(CountingLane.class)
    @State
    public static class Close {
        private final Ends ends = Ends.full();

        @Actor
        public void producer() {
            ends.awaitRoom();
        }

        @Actor
        public void consumer() {
            ends.channel.close();
        }

        @Arbiter
        public void count(I_Result result) {
            result.r1 = ends.producer.resumptions();
        }
    }

    /** The channel runs empty while a producer with a part-filled packet parks to wait for its source. */
    @JCStressTest
    @JCStressMeta(CountingLane.class)
    @State
    public static class HoldsRows {
        private final Ends ends = Ends.full();

        @Actor
        public void producer() {
            ends.producer.runSlice(
                    () -> {
                        ends.channel.setHoldsRows(true);
                        return ends.channel.backlog() == 0;
                    },
                    CountingLane.until(() -> false));
        }

        @Actor
        public void consumer() {
            ends.channel.poll();
        }

        @Arbiter
        public void count(I_Result result) {
            result.r1 = ends.producer.resumptions();
        }
    }

    /** The last parcel and the end come while the consumer looks for one and then the other. */
    @JCStressTest
    @Outcome(id = "false, true", expect = FORBIDDEN, desc = "The last parcel is lost.")
    @Outcome(expect = ACCEPTABLE, desc = "The parcel is taken, or the channel is not finished.")
    @State
    public static class LastParcel {
        private final Channel channel = new Ends().channel;

        @Actor
        public void producer() {
            channel.send(PARCEL);
            channel.end();
        }

        @Actor
        public void consumer(ZZ_Result result) {
            result.r1 = channel.poll() != null;
            result.r2 = channel.isFinished();
        }
    }
}
