package dev.anabranch.channel;

import dev.anabranch.operator.Step;
import dev.anabranch.vector.Batch;

/**
 * Reads split after split. Each producer sends its splits in rising order and ends every one on all its channels, so
 * the next split is at the head of some channel or has yet to arrive on an empty one.
 */
final class SourceOrderReceiver extends Receiver {
    private static final int NONE = -1;

    private final boolean marksSplits;
    private long split;
    private int current = NONE;
    private boolean splitHasEnded;

    /** {@code marksSplits} if its lane gets whole splits, whose boundaries it then passes on. */
    SourceOrderReceiver(Inbox inbox, boolean marksSplits) {
        super(inbox);
        this.marksSplits = marksSplits;
    }

    @Override
    public Step step() {
        if (current == NONE) {
            return findSplit();
        }
        Channel channel = inbox.channels[current];
        Parcel next = splitHasEnded ? null : channel.peek();
        if (next != null) {
            splitHasEnded = next.endsSplit();
            Batch packet = inbox.poll(current, 0);
            return packet == null ? Step.YIELD : inbox.emit(packet);
        } else if (!splitHasEnded && !channel.isFinished()) {
            return inbox.await(current);
        }
        current = NONE;
        return boundary(split++, true);
    }

    private Step findSplit() {
        ChannelWait empty = inbox.newWait();
        Parcel earliest = null;
        int owner = NONE;
        for (int i = 0; i < inbox.channels.length; i++) {
            Parcel head = inbox.channels[i].peek();
            if (head == null && !inbox.channels[i].isFinished()) {
                empty.add(inbox.channels[i]);
            } else if (head != null && (earliest == null || head.split() < earliest.split())) {
                earliest = head;
                owner = i;
            }
        }
        // Numbers are skipped where a lane stopped early, or a lone producer dealt them elsewhere.
        if (earliest == null || (earliest.split() != split && !empty.isEmpty())) {
            return empty.isEmpty() ? Step.DONE : empty.step();
        }
        split = earliest.split();
        if (earliest instanceof Parcel.Marker marker && !marker.owns()) {
            inbox.poll(owner, 0);
            split++;
            return Step.YIELD;
        }
        current = owner;
        splitHasEnded = false;
        return boundary(split, false);
    }

    private Step boundary(long number, boolean isEnd) {
        return marksSplits ? new Step.SplitBoundary(number, isEnd) : Step.YIELD;
    }
}
