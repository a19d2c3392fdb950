package dev.anabranch.operator;

/** Why a lane is not getting on. The engine itself tells the last four, so no operator awaits them. */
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
    READER,
    /** The query is queued, since as many others run as the engine admits. */
    ADMISSION,
    /** A page is on its way to or from a spill file. The lane keeps its worker meanwhile. */
    SPILL_IO,
    /** The lane could run, and every worker is busy. */
    WORKER,
    /** A consumer has yet to get its first rows, which is harmless. */
    START_UP
}
