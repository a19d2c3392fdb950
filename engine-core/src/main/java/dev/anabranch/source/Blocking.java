package dev.anabranch.source;

/** Whether a source's calls may block, and so must be kept off the workers. */
public enum Blocking {
    /** They return within a millisecond or so, and are made on workers. */
    NEVER,

    /**
     * They may block, as on a disk or a socket with a timeout. A query that is cancelled waits for the call under way.
     * Use this for a shared {@code FileChannel}, which one interrupt would close for everyone.
     */
    UNINTERRUPTIBLY,

    /** They may block for any time. A call whose rows are no longer needed is interrupted, and may then throw anything. */
    INTERRUPTIBLY
}
