package dev.anabranch.memory;

import org.jspecify.annotations.Nullable;

/**
 * Charges working arrays, which have no account at hand, to the lane that is running on this thread. Only those that long
 * values or large lists have made large count; the others are the lane's fixed overhead.
 */
public final class WorkingMemory {
    /** The largest array that is not charged. Batches of text are cut so that they stay below it. */
    public static final int FREE_BYTES = 1 << 20;

    /** Pays for an array that is about to be allocated, or throws. */
    @FunctionalInterface
    public interface Payer {
        /** {@code replacedBytes} is the size of the charged array whose place it takes, or 0. */
        void pay(long bytes, long replacedBytes);
    }

    private static final ThreadLocal<@Nullable Payer> PAYER = new ThreadLocal<>();

    private WorkingMemory() {}

    /** For the engine: says who pays on this thread from now on. */
    public static void setPayer(@Nullable Payer payer) {
        PAYER.set(payer);
    }

    /** Call it before replacing a working array by a larger one. Outside a lane it does nothing. */
    public static void grow(long oldBytes, long newBytes) {
        Payer payer = newBytes > FREE_BYTES ? PAYER.get() : null;
        if (payer != null) {
            payer.pay(ArrayPool.footprint(newBytes), oldBytes > FREE_BYTES ? ArrayPool.footprint(oldBytes) : 0);
        }
    }
}
