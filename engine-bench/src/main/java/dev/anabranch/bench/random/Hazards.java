package dev.anabranch.bench.random;

import dev.anabranch.bench.harness.Dice;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.source.Blocking;
import dev.anabranch.spill.SpillDevice;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * When the sources and spill files that answer to it wait or fail. It counts those that are open, and remembers the
 * first fault, against which a query's outcome is judged. Nothing goes wrong until it is told to. Thread-safe.
 */
public final class Hazards {
    private final Blocking blocking;
    private final AtomicInteger diskFaults = new AtomicInteger();
    private final AtomicLong sourceCallsLeft = new AtomicLong();
    private final AtomicLong diskCallsLeft = new AtomicLong();
    private final AtomicInteger openHandles = new AtomicInteger();
    private final AtomicReference<@Nullable Predicate<Throwable>> firstFault = new AtomicReference<>();
    private volatile boolean throwsError;
    private volatile Supplier<@Nullable CompletionStage<?>> delays = () -> null;

    public Hazards() {
        this(Blocking.NEVER);
    }

    /** Its sources declare that they block so. */
    public Hazards(Blocking blocking) {
        this.blocking = blocking;
    }

    public Blocking blocking() {
        return blocking;
    }

    public static boolean isOf(ErrorCategory category, Throwable failure) {
        return failure instanceof QueryException exception && exception.category() == category;
    }

    public static String traceOf(Throwable thrown) {
        StringWriter trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        return trace.toString();
    }

    /** Has one of the next calls of a source throw. */
    public void failSourceCall(Dice dice) {
        throwsError = dice.oneIn(2);
        sourceCallsLeft.set(dice.upTo(200));
    }

    /** Has one of the next calls of a spill device throw or flip a bit. */
    public void failDiskCall(Dice dice) {
        diskCallsLeft.set(dice.upTo(dice.oneIn(2) ? 60 : 2_000));
    }

    /** Has sources wait, before each batch, for the future that this gives, if any. */
    public void delayBy(Supplier<@Nullable CompletionStage<?>> futures) {
        delays = futures;
    }

    /** Forgets past faults and calls off those to come. */
    public void calmDown() {
        sourceCallsLeft.set(0);
        diskCallsLeft.set(0);
        firstFault.set(null);
        delays = () -> null;
    }

    public boolean hasStruck() {
        return firstFault.get() != null;
    }

    /** Whether this is the failure that the first fault must cause. */
    public boolean explains(Throwable failure) {
        Predicate<Throwable> fault = firstFault.get();
        return fault != null && fault.test(failure);
    }

    public int diskFaults() {
        return diskFaults.get();
    }

    /** The readers, cursors and spill devices that are open. */
    public int openHandles() {
        return openHandles.get();
    }

    public SpillDevice.Factory watch(SpillDevice.Factory devices) {
        return () -> new WatchedDevice(devices, this);
    }

    @Nullable
    CompletionStage<?> delay() {
        return delays.get();
    }

    void sourceCalled() {
        if (sourceCallsLeft.decrementAndGet() != 0) {
            return;
        } else if (throwsError) {
            throw expect(new LinkageError("an injected fault"));
        }
        throw expect(new IllegalStateException("an injected fault"));
    }

    private <T extends Throwable> T expect(T fault) {
        firstFault.compareAndSet(null, Predicate.isEqual(fault));
        return fault;
    }

    boolean diskFails() {
        if (diskCallsLeft.decrementAndGet() != 0) {
            return false;
        }
        diskFaults.incrementAndGet();
        firstFault.compareAndSet(null, thrown -> isOf(ErrorCategory.SPILL_FAILED, thrown));
        return true;
    }

    void opened() {
        openHandles.incrementAndGet();
    }

    void closed() {
        openHandles.decrementAndGet();
    }
}
