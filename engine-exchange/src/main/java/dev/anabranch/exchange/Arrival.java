package dev.anabranch.exchange;

/** The order in which a consumer lane gets the rows of its producers. */
public enum Arrival {
    /** Packets as they come. */
    ANY,
    /** Merged by key. Among rows that tie, the lowest producer lane goes first. */
    MERGED,
    /** Split by split, as a serial scan would give them, with no key comparison. */
    SOURCE_ORDER,
    /** All of the first producer lane, then all of the second, and so on. */
    LANE_BY_LANE
}
