package dev.anabranch.channel;

import dev.anabranch.spill.SpilledPage;

/** What a channel's queue holds. All of it passes through that one queue, so order holds wherever the rows are. */
sealed interface Parcel permits Packet, Parcel.Receipt, Parcel.Marker {
    /** The split that it belongs to, where source order is kept. */
    long split();

    boolean endsSplit();

    /** Stands for a packet in the worktable. */
    record Receipt(SpilledPage page, long split, boolean endsSplit) implements Parcel {}

    /** Ends a split that has no further rows for this consumer, which {@code owns} it if it was dealt to it. */
    record Marker(long split, boolean owns) implements Parcel {
        @Override
        public boolean endsSplit() {
            return true;
        }
    }
}
