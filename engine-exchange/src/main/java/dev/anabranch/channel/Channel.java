package dev.anabranch.channel;

import dev.anabranch.operator.LaneHandle;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jctools.queues.varhandle.unpadded.SpscUnboundedVarHandleUnpaddedArrayQueue;
import org.jspecify.annotations.Nullable;

/**
 * The queue from one producer lane to one consumer lane. Its depth is counted here, not by the queue, because a
 * deadlock may let it overflow. Each side writes its own volatile fields and then looks whether the other must wake.
 */
final class Channel {
    /** The extra packets that breaking one deadlock allows. */
    private static final int GRANT_PACKETS = 16;

    /** Markers are tiny, so they may fill a channel to this many times its depth. */
    private static final int MARKER_DEPTHS = 4;

    private static final int QUEUE_CHUNK = 16;

    /** Its place among the exchange's channels, which are counted by producer and then by consumer. */
    final int number;

    final LaneHandle producer;
    final LaneHandle consumer;
    private final int depth;
    private final AtomicInteger openChannelsOfProducer;

    /** Made by the first send, and published by its count. */
    private @Nullable Queue<Parcel> queue;

    // Written by the producer.
    private final AtomicLong sent = new AtomicLong();
    private volatile boolean ended;
    private volatile boolean producerHasFinished;
    private volatile boolean holdsRows;

    // Written by the consumer.
    private final AtomicLong received = new AtomicLong();
    private volatile boolean closed;

    // Written by whoever breaks a deadlock while the producer is parked, and then by the producer.
    private final AtomicInteger grant = new AtomicInteger();
    private volatile long grantedAtNanos;

    Channel(int number, LaneHandle producer, LaneHandle consumer, int depth, AtomicInteger openChannelsOfProducer) {
        this.number = number;
        this.producer = producer;
        this.consumer = consumer;
        this.depth = depth;
        this.openChannelsOfProducer = openChannelsOfProducer;
    }

    long backlog() {
        long taken = received.get();
        return sent.get() - taken;
    }

    boolean isClosed() {
        return closed;
    }

    boolean hasRoom() {
        return backlog() < depth;
    }

    /** Whether the producer can be rid of a packet, one way or another. */
    boolean accepts() {
        return hasRoom() || grant.get() > 0 || closed;
    }

    boolean hasRoomForMarker() {
        return backlog() < (long) MARKER_DEPTHS * depth;
    }

    /** Whether the consumer has something to act on: a parcel, or the end. */
    boolean hasNews() {
        return backlog() > 0 || ended;
    }

    /** Whether every parcel has been taken. The end is read first, since parcels come before it. */
    boolean isFinished() {
        return ended && backlog() == 0;
    }

    void grantOverflow(long nowNanos) {
        grantedAtNanos = nowNanos;
        grant.set(GRANT_PACKETS);
    }

    /** By the producer: uses one packet of the grant, if any is left, and returns whether it was the first. */
    boolean spendGrant() {
        return grant.getAndUpdate(left -> Math.max(0, left - 1)) == GRANT_PACKETS;
    }

    /** By the producer, on finding room. */
    void endGrant() {
        if (grant.get() != 0) {
            grant.set(0);
        }
    }

    long grantedAtNanos() {
        return grantedAtNanos;
    }

    void send(Parcel parcel) {
        if (queue == null) {
            queue = new SpscUnboundedVarHandleUnpaddedArrayQueue<>(QUEUE_CHUNK);
        }
        queue.add(parcel);
        sent.incrementAndGet();
        consumer.wakeIfWaitIsOver();
    }

    /** By the producer: whether it has left its worker with rows that it would send if this channel were empty. */
    void setHoldsRows(boolean holds) {
        if (holdsRows != holds) {
            holdsRows = holds;
        }
    }

    /** By the producer: end of data, at the end of its input. */
    void end() {
        producerHasFinished = true;
        endEarly();
    }

    /** By the producer: end of data on this channel, while it goes on with others. */
    void endEarly() {
        ended = true;
        consumer.wakeIfWaitIsOver();
    }

    @Nullable
    Parcel peek() {
        return backlog() == 0 ? null : Objects.requireNonNull(queue).peek();
    }

    @Nullable
    Parcel poll() {
        if (backlog() == 0) {
            return null;
        }
        Parcel parcel = Objects.requireNonNull(queue).remove();
        received.incrementAndGet();
        if (holdsRows && backlog() == 0) {
            producer.wake();
        } else {
            producer.wakeIfWaitIsOver();
        }
        return parcel;
    }

    /** By the consumer: no more needed. A producer that has ended its data may still be writing, and is left alone. */
    void close() {
        closed = true;
        if (!producerHasFinished && openChannelsOfProducer.decrementAndGet() == 0) {
            producer.dismiss();
        } else {
            producer.wakeIfWaitIsOver();
        }
    }
}
