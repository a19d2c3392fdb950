package dev.anabranch.bench.simulate;

import dev.anabranch.Engine;
import dev.anabranch.Query;
import dev.anabranch.bench.harness.Dice;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Everything outside the engine in one run: the clock, the choice of lane, and when sources and disks wait or fail. It
 * keeps a record of what it did, against which the query's outcome is judged.
 */
final class Surroundings {
    /** Thrown to the reader when the query can get no further. */
    static final class Hang extends RuntimeException {
        private static final long serialVersionUID = 1;

        Hang(String message) {
            super(message);
        }
    }

    /** Far more than any plan needs, so lanes that get here are spinning. */
    private static final int MOST_STEPS = 5_000_000;

    private static final int NEVER = -1;

    private final Dice dice;
    private final List<CompletableFuture<Boolean>> delays = new ArrayList<>();
    private int delayOneIn = NEVER;
    private int failingSourceCall = NEVER;
    private int failingDiskCall = NEVER;
    private int cancelStep = NEVER;
    private int randomChoiceOneIn = 1;
    private boolean favoursNewest;
    private Runnable cancel = () -> {};

    private long nanos;
    private int steps;
    private int sourceCalls;
    private int diskCalls;
    private int openHandles;
    private long written;
    private boolean cancelled;

    /** Recognises the failure that the first thing to go wrong must cause. */
    private @Nullable Predicate<Throwable> firstFault;

    private Surroundings(Dice dice) {
        this.dice = dice;
    }

    /** Surroundings in which nothing waits or fails. */
    static Surroundings calm() {
        return new Surroundings(new Dice(0));
    }

    static Surroundings random(Dice dice) {
        Surroundings made = new Surroundings(new Dice(dice.seed()));
        made.delayOneIn = dice.oneIn(3) ? dice.upTo(20) : NEVER;
        made.failingSourceCall = dice.oneIn(16) ? dice.upTo(200) : NEVER;
        made.failingDiskCall = dice.oneIn(10) ? dice.upTo(60) : NEVER;
        made.cancelStep = dice.oneIn(12) ? dice.upTo(3000) : NEVER;
        // An even choice keeps lanes abreast; a biased one lets some run far ahead.
        made.randomChoiceOneIn = dice.oneIn(2) ? 1 : dice.upTo(200);
        made.favoursNewest = dice.oneIn(2);
        return made;
    }

    /** An engine that runs on the calling thread, one step at a time, in these surroundings. */
    Engine.Builder engine() {
        return Engine.builder()
                .workers(0)
                .slice(Duration.ZERO)
                .seed(dice.seed())
                .clock(() -> nanos += 1000)
                .laneChooser(this::chooseLane)
                .whenIdle(this::idle)
                .spillDevices(() -> new SimulatedDisk(this));
    }

    void mayCancel(Query query) {
        cancel = query::close;
    }

    private int chooseLane(int runnable) {
        if (++steps % MOST_STEPS == 0) {
            throw new Hang("lanes are still running after " + steps + " steps");
        } else if (steps == cancelStep) {
            cancelled = true;
            cancel.run();
        } else if (!delays.isEmpty() && dice.oneIn(30)) {
            endDelay();
        }
        return dice.oneIn(randomChoiceOneIn) ? dice.below(runnable) : favoursNewest ? runnable - 1 : 0;
    }

    private boolean idle() {
        if (delays.isEmpty()) {
            throw new Hang("no lane is runnable after " + steps + " steps, and nothing outside is awaited");
        }
        endDelay();
        return true;
    }

    private void endDelay() {
        delays.remove(dice.below(delays.size())).complete(true);
    }

    /** What a source has to wait for before its next batch, if anything. */
    @Nullable
    CompletionStage<?> delay() {
        if (delayOneIn == NEVER || !dice.oneIn(delayOneIn)) {
            return null;
        }
        CompletableFuture<Boolean> delay = new CompletableFuture<>();
        delays.add(delay);
        return delay;
    }

    /** Throws if this is the call of a source that fails. */
    void sourceCalled() {
        if (++sourceCalls != failingSourceCall) {
            return;
        } else if (dice.oneIn(2)) {
            throw expect(new IllegalStateException("a simulated fault"));
        }
        throw expect(new LinkageError("a simulated fault"));
    }

    private <T extends Throwable> T expect(T fault) {
        expectFailure(Predicate.isEqual(fault));
        return fault;
    }

    boolean diskFails() {
        if (++diskCalls != failingDiskCall) {
            return false;
        }
        expectFailure(thrown -> isOf(ErrorCategory.SPILL_FAILED, thrown));
        return true;
    }

    private void expectFailure(Predicate<Throwable> isIt) {
        if (firstFault == null && !cancelled) {
            firstFault = isIt;
        }
    }

    /** Whether the query must not succeed. */
    boolean causedFailure() {
        return firstFault != null;
    }

    /** Whether this is the failure that the reader should get, the first of those caused here. */
    boolean explains(Throwable failure) {
        return firstFault != null ? firstFault.test(failure) : cancelled && isOf(ErrorCategory.CANCELLED, failure);
    }

    static boolean isOf(ErrorCategory category, Throwable failure) {
        return failure instanceof QueryException exception && exception.category() == category;
    }

    void opened() {
        openHandles++;
    }

    void closed() {
        openHandles--;
    }

    /** The readers and spill devices that are open. */
    int openHandles() {
        return openHandles;
    }

    void write(int rows) {
        written += rows;
    }

    /** The rows that operators with side effects have seen. */
    long written() {
        return written;
    }
}
