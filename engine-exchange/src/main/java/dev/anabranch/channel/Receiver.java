package dev.anabranch.channel;

import dev.anabranch.operator.Operator;

/** The consumer's end of an exchange: the first operator of its lane. */
abstract class Receiver implements Operator {
    final Inbox inbox;

    Receiver(Inbox inbox) {
        this.inbox = inbox;
    }

    @Override
    public final void close() {
        inbox.close();
    }
}
