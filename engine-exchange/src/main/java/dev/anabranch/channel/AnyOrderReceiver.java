package dev.anabranch.channel;

import dev.anabranch.operator.Step;
import dev.anabranch.vector.Batch;

/** Takes packets from its channels in turn, skipping the empty ones. */
final class AnyOrderReceiver extends Receiver {
    private int turn;

    AnyOrderReceiver(Inbox inbox) {
        super(inbox);
    }

    @Override
    public Step step() {
        ChannelWait wait = inbox.newWait();
        for (int tried = 0; tried < inbox.channels.length; tried++) {
            turn = (turn + 1) % inbox.channels.length;
            Batch packet = inbox.poll(turn, 0);
            if (packet != null) {
                return inbox.emit(packet);
            } else if (!inbox.channels[turn].isFinished()) {
                wait.add(inbox.channels[turn]);
            }
        }
        return wait.isEmpty() ? Step.DONE : wait.step();
    }
}
