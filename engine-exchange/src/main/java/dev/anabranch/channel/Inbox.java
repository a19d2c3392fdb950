package dev.anabranch.channel;

import dev.anabranch.operator.Step;
import dev.anabranch.operator.WaitReason;
import dev.anabranch.spill.Spiller;
import dev.anabranch.vector.Batch;
import org.jspecify.annotations.Nullable;

/** The channels of one consumer lane, and the packets that it has on loan from them. For one thread. */
final class Inbox {
    final Channel[] channels;
    private final RunningExchange exchange;
    private final @Nullable Packet[] onLoan;
    private final Spiller spiller;
    private final ChannelWait wait;
    private final Batch emitted = Batch.of(0);
    private final Step emit = Step.emit(emitted);

    Inbox(RunningExchange exchange, Channel[] channels, WaitReason reason, Spiller spiller) {
        this.exchange = exchange;
        this.channels = channels;
        this.spiller = spiller;
        onLoan = new Packet[channels.length];
        wait = new ChannelWait.ForRows(channels, reason);
    }

    /** Takes a channel's next packet in place of the one on loan in a slot; null if it has none. */
    @Nullable
    Batch poll(int channel, int slot) {
        giveBack(slot);
        Parcel parcel = channels[channel].poll();
        if (parcel instanceof Packet packet) {
            onLoan[slot] = packet;
        } else if (parcel instanceof Parcel.Receipt receipt) {
            Packet packet = exchange.packets.take();
            onLoan[slot] = packet;
            spiller.read(receipt.page(), packet.rows);
            exchange.traffic().recordPageRead();
            exchange.packets.charge(packet);
        }
        Packet taken = onLoan[slot];
        return taken == null ? null : taken.rows.batch();
    }

    /** The step that emits a batch, which is the same object every time. */
    Step emit(Batch batch) {
        emitted.become(batch);
        return emit;
    }

    private void giveBack(int slot) {
        Packet packet = onLoan[slot];
        if (packet != null) {
            onLoan[slot] = null;
            exchange.packets.recycle(packet);
        }
    }

    /** The wait, emptied for listing the channels of which any would do. */
    ChannelWait newWait() {
        wait.clear();
        return wait;
    }

    Step await(int channel) {
        newWait().add(channels[channel]);
        return wait.step();
    }

    /** Tells the producers that no more is needed, and frees what they have already sent. */
    void close() {
        for (int i = 0; i < channels.length; i++) {
            giveBack(i);
            channels[i].close();
            for (Parcel parcel = channels[i].poll(); parcel != null; parcel = channels[i].poll()) {
                exchange.discard(parcel);
            }
        }
    }
}
