package dev.anabranch.channel;

import dev.anabranch.operator.LaneHandle;
import dev.anabranch.operator.Step;
import dev.anabranch.operator.Wait;
import dev.anabranch.operator.WaitReason;
import java.util.function.Consumer;

/**
 * A lane's wait for any of some channels. The lane reuses it, and changes it only while running, when what other
 * threads make of it does not matter.
 */
abstract class ChannelWait implements Wait {
    private final Channel[] channels;
    private final WaitReason reason;
    private final Step step = Step.await(this);
    private int count;

    private ChannelWait(Channel[] all, WaitReason reason) {
        this.channels = all.clone();
        this.reason = reason;
    }

    /** Whether this channel lets the lane go on. */
    abstract boolean isReady(Channel channel);

    abstract LaneHandle otherEnd(Channel channel);

    final void clear() {
        count = 0;
    }

    final void add(Channel channel) {
        channels[count++] = channel;
    }

    final boolean isEmpty() {
        return count == 0;
    }

    final Step step() {
        return step;
    }

    @Override
    public final WaitReason reason() {
        return reason;
    }

    @Override
    public final boolean isOver() {
        for (int i = 0, end = count; i < end; i++) {
            if (isReady(channels[i])) {
                return true;
            }
        }
        return false;
    }

    @Override
    public final void forEachAwaited(Consumer<LaneHandle> action) {
        for (int i = 0, end = count; i < end; i++) {
            action.accept(otherEnd(channels[i]));
        }
    }

    final Channel shortest() {
        Channel shortest = channels[0];
        for (int i = 1, end = count; i < end; i++) {
            shortest = channels[i].backlog() < shortest.backlog() ? channels[i] : shortest;
        }
        return shortest;
    }

    /** A consumer's wait for a parcel or an end. */
    static final class ForRows extends ChannelWait {
        ForRows(Channel[] all, WaitReason reason) {
            super(all, reason);
        }

        @Override
        boolean isReady(Channel channel) {
            return channel.hasNews();
        }

        @Override
        LaneHandle otherEnd(Channel channel) {
            return channel.producer;
        }
    }

    /** A producer's wait for room. */
    static final class ForRoom extends ChannelWait {
        private final Consumer<Channel> grant;

        ForRoom(Channel[] all, WaitReason reason, Consumer<Channel> grant) {
            super(all, reason);
            this.grant = grant;
        }

        @Override
        boolean isReady(Channel channel) {
            return channel.accepts();
        }

        @Override
        LaneHandle otherEnd(Channel channel) {
            return channel.consumer;
        }

        @Override
        public long backlog() {
            return shortest().backlog();
        }

        @Override
        public void overflow() {
            grant.accept(shortest());
        }
    }
}
