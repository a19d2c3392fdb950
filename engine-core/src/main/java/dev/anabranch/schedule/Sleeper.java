package dev.anabranch.schedule;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Lets one thread sleep until another signals it. */
public final class Sleeper {
    /** Waking a parked thread costs about this long, so it is worth spinning this long first. */
    private static final long SPIN_NANOS = 50_000;

    final Worker asWorker = this::signal;
    private final AtomicReference<@Nullable AtomicInteger> parkedIn = new AtomicReference<>();
    private volatile @Nullable Thread thread;
    private volatile boolean signalled;

    /** Forgets earlier signals. Call it before checking what a signal would be about. */
    void reset() {
        thread = Thread.currentThread();
        signalled = false;
    }

    public void signal() {
        signalled = true;
        AtomicInteger waking = parkedIn.getAndSet(null);
        if (waking != null) {
            waking.incrementAndGet();
        }
        LockSupport.unpark(thread);
    }

    /** Sleeps, and is counted in {@code waking} from the signal until the operating system lets it run. */
    void sleep(long nanos, boolean spinFirst, AtomicInteger waking) {
        parkedIn.set(waking);
        sleep(nanos, spinFirst);
        if (parkedIn.getAndSet(null) == null) {
            waking.decrementAndGet();
        }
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
