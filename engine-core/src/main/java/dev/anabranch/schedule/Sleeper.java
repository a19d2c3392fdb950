package dev.anabranch.schedule;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Lets one thread sleep until another signals it. */
public final class Sleeper {
    /** Waking a parked thread costs about this long, so it is worth spinning this long first. */
    private static final long SPIN_NANOS = 50_000;

    final Worker asWorker = this::signal;
    private volatile @Nullable Thread thread;
    private volatile boolean signalled;

    /** Forgets earlier signals. Call it before checking what a signal would be about. */
    void reset() {
        thread = Thread.currentThread();
        signalled = false;
    }

    public void signal() {
        signalled = true;
        LockSupport.unpark(thread);
    }

    /** Returns on a signal or an interrupt, or after at most this long. */
    void sleep(long nanos, boolean spinFirst) {
        long start = System.nanoTime();
        while (spinFirst && !signalled && System.nanoTime() - start < SPIN_NANOS) {
            Thread.onSpinWait();
        }
        if (!signalled) {
            LockSupport.parkNanos(this, nanos);
        }
    }
}
