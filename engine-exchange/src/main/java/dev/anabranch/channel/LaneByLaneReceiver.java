package dev.anabranch.channel;

import dev.anabranch.operator.Step;
import dev.anabranch.vector.Batch;

/** Reads each channel to its end before the next. */
final class LaneByLaneReceiver extends Receiver {
    private int current;

    LaneByLaneReceiver(Inbox inbox) {
        super(inbox);
    }

    @Override
    public Step step() {
        for (; current < inbox.channels.length; current++) {
            Batch packet = inbox.poll(current, 0);
            if (packet != null) {
                return inbox.emit(packet);
            } else if (!inbox.channels[current].isFinished()) {
                return inbox.await(current);
            }
        }
        return Step.DONE;
    }
}
