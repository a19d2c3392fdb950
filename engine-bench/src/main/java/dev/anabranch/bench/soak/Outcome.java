package dev.anabranch.bench.soak;

/** How one run of a query ended. All but the last two are clean. */
enum Outcome {
    ANSWERED,
    /** By its reader, a cancel or a deadline. */
    STOPPED,
    /** By an injected fault, which reached the reader. */
    FAILED,
    /** For want of a place, or of memory below the floor. */
    REFUSED,
    WRONG,
    LEAK
}
