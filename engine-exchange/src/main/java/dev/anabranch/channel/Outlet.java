package dev.anabranch.channel;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.spill.Spiller;
import dev.anabranch.vector.Batch;
import org.jspecify.annotations.Nullable;

/**
 * Fills packets with its share of a producer's rows, across batches, and sends each to the emptiest of its
 * <em>candidates</em>: a stretch of its channels that moves on after each packet. One channel makes a fixed route, a
 * stretch of one among several makes round robin, and a stretch of all makes demand.
 */
final class Outlet {
    /** A packet that is dealt out holds at most this fraction of a lane's share so far, so that few rows spread too. */
    private static final int RAMP = 4;

    /** How packets are numbered for source order. */
    enum Numbering {
        /** By the split that the producer is in. */
        BY_SPLIT,
        /** Each packet is a split of its own, which a lone producer can afford. */
        BY_PACKET
    }

    private final RunningExchange exchange;
    private final Channel[] channels;
    private final int width;
    private final Numbering numbering;
    private final Spiller spiller;
    private int first;
    private long split;
    private boolean pinned;
    private long rowsSent;

    private @Nullable Packet packet;
    private boolean packetIsFull;

    /** Whether the producer's rows have moved past those that belong here. */
    private boolean isPassed;

    // The rows of the current batch that have yet to be copied.
    private int @Nullable [] rows;
    private int next;
    private int end;

    Outlet(RunningExchange exchange, Channel[] channels, int first, int width, Numbering numbering, Spiller spiller) {
        this.exchange = exchange;
        this.channels = channels;
        this.first = first;
        this.width = width;
        this.numbering = numbering;
        this.spiller = spiller;
    }

    /** Gives it the rows from {@code from} to {@code to}, counted in {@code share} or, without it, in the batch. */
    void assign(int @Nullable [] share, int from, int to) {
        if (isPassed && to > from) {
            throw new QueryException(
                    ErrorCategory.BROKEN_CONTRACT,
                    "the input of a merging exchange is not in the order that it claims");
        }
        rows = share;
        next = from;
        end = to;
    }

    /** Says that the rows just assigned are its last, so that its channels end once those have been sent. */
    void pass() {
        isPassed = true;
        packetIsFull |= next == end && packet != null;
        endIfPassed();
    }

    private void endIfPassed() {
        if (isPassed && next == end && packet == null) {
            for (Channel channel : channels) {
                channel.endEarly();
            }
        }
    }

    /** Copies the assigned rows, and returns false if it has to stop for room. */
    boolean copy(Batch batch) {
        if (channels.length == 1 && channels[0].isClosed()) {
            next = end;
        }
        while (next < end) {
            if (packetIsFull && !trySend(false)) {
                return false;
            }
            Packet open = packet == null ? exchange.packets.take() : packet;
            packet = open;
            int room = rowLimit() - open.rows.rowCount();
            int wanted = Math.min(room, end - next);
            int count = exchange.pageSize.fitting(open.rows, batch, rows, next, wanted);
            open.rows.append(batch, rows, next, count);
            exchange.packets.charge(open);
            next += count;
            packetIsFull = count == room || count < wanted || (isPassed && next == end);
        }
        if (packetIsFull) {
            trySend(false);
        }
        return true;
    }

    private int rowLimit() {
        int most = exchange.pageSize.maxRows();
        return channels.length == 1 || pinned
                ? most
                : (int) Math.min(most, 1 + rowsSent * exchange.producerCount() / ((long) RAMP * channels.length));
    }

    /** Sends the open packet, if there is one; returns false if no candidate accepts it. */
    boolean trySend(boolean endsSplit) {
        Packet open = packet;
        if (open == null) {
            return true;
        }
        int chosen = emptiest();
        if (!channels[chosen].accepts()) {
            return false;
        }
        packet = null;
        packetIsFull = false;
        rowsSent += open.rows.rowCount();
        boolean ownSplit = numbering == Numbering.BY_PACKET;
        open.label(ownSplit ? split++ : split, ownSplit || endsSplit);
        exchange.deliver(open, channels[chosen], spiller);
        first = pinned ? first : (chosen + 1) % channels.length;
        endIfPassed();
        return true;
    }

    /** Sends the open packet, however full, if a candidate is empty; or else asks to be woken when one is. */
    void flush() {
        if (packet != null) {
            // The request comes before the look, so a consumer that empties the channel meanwhile sees it.
            setHoldsRows(true);
            if (channels[emptiest()].backlog() > 0 || !trySend(false)) {
                return;
            }
        }
        setHoldsRows(false);
    }

    private void setHoldsRows(boolean holds) {
        for (int i = 0; i < channels.length; i++) {
            channels[(first + i) % channels.length].setHoldsRows(holds && i < candidates());
        }
    }

    /** Lists the channels that it waits for, after it had to stop. */
    void addCandidatesTo(ChannelWait wait) {
        int best = emptiest();
        for (int i = 0; i < candidates(); i++) {
            int index = (first + i) % channels.length;
            if (index == best || !channels[index].isClosed()) {
                wait.add(channels[index]);
            }
        }
    }

    /** Sends the whole of a split to one channel. */
    void enterSplit(long number) {
        split = number;
        first = emptiest();
        pinned = true;
    }

    /** Tells every channel that the split has ended; or returns false and lists the channels that it waits for. */
    boolean tryLeaveSplit(ChannelWait room) {
        // Splits without rows would otherwise pile up markers without end for a consumer that has stopped.
        for (Channel channel : channels) {
            if (!channel.hasRoomForMarker() && !channel.accepts()) {
                room.add(channel);
                return false;
            }
        }
        boolean lastPacketTells = packet != null;
        if (!trySend(true)) {
            addCandidatesTo(room);
            return false;
        }
        for (int i = 0; i < channels.length; i++) {
            if (i != first || !lastPacketTells) {
                exchange.deliver(new Parcel.Marker(split, i == first), channels[i]);
            }
        }
        pinned = false;
        first = (first + 1) % channels.length;
        return true;
    }

    /** Signals the end of data on its channels. */
    void end() {
        for (Channel channel : channels) {
            channel.end();
        }
    }

    private int candidates() {
        return pinned ? 1 : width;
    }

    /** The best candidate: one that accepts before one that is full, and a closed one only if all are. */
    private int emptiest() {
        int best = first;
        long bestCost = Long.MAX_VALUE;
        for (int i = 0; candidates() > 1 && i < width && bestCost > 0; i++) {
            Channel channel = channels[(first + i) % channels.length];
            long cost =
                    channel.isClosed() ? Long.MAX_VALUE : channel.accepts() ? channel.backlog() : Long.MAX_VALUE - 1;
            if (cost < bestCost) {
                best = (first + i) % channels.length;
                bestCost = cost;
            }
        }
        return best;
    }
}
