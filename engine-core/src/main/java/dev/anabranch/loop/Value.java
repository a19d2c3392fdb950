package dev.anabranch.loop;

/**
 * A value in the local variables of a loop that is being written.
 *
 * @param local the first of its variables
 * @param nullLocal a {@code long} whose sign bit says that it is NULL, or {@link #NEVER_NULL}
 * @param bits how many signed bits an integer can need
 */
record Value(Held held, int local, int nullLocal, int bits) {
    static final int NEVER_NULL = -1;

    /** What the variables hold. */
    enum Held {
        LONG,
        /** A {@code long} of which only the sign bit counts. */
        TRUTH,
        DOUBLE,
        /** The high word, then the low. */
        WIDE,
        /** Array, start and end. */
        BYTES
    }

    boolean isNullable() {
        return nullLocal != NEVER_NULL;
    }
}
