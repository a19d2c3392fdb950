package dev.anabranch.operator;

/** Why a lane is parked. */
public enum WaitReason {
    /** A producer's channel is full. */
    CHANNEL_FULL,
    /** No channel has a packet for a consumer. */
    NO_PACKET,
    /** A consumer that keeps an order needs one input in particular. */
    MERGE_INPUT,
    /** Other lanes have yet to finish some shared work. */
    BARRIER,
    MEMORY,
    /** A source has no rows yet. */
    SOURCE,
    /** The host has not taken the rows that are ready. */
    READER
}
