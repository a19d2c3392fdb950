package dev.anabranch.bench.simulate;

import dev.anabranch.Engine;
import dev.anabranch.Query;
import dev.anabranch.bench.harness.Dice;
import dev.anabranch.bench.random.Hazards;
import dev.anabranch.bench.random.RandomSettings;
import dev.anabranch.error.ErrorCategory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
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

    private static final long ROOMY_BUDGET = 1L << 30;
    private static final int NEVER = -1;

    private final Dice dice;
    private final List<CompletableFuture<Boolean>> delays = new ArrayList<>();
    private final Hazards hazards = new Hazards();
    private int delayOneIn = NEVER;
    private int cancelStep = NEVER;
    private int randomChoiceOneIn = 1;
    private boolean favoursNewest;
    private boolean large;
    private Runnable cancel = () -> {};

    private @Nullable Engine engine;
    private int budgetsLeft;
    private int newBudgetOneIn;
    private long nanos;
    private int steps;
    private long written;
    private boolean cancelledFirst;

    private Surroundings(Dice dice) {
        this.dice = dice;
    }

    /** Surroundings in which nothing waits or fails. */
    static Surroundings calm() {
        return new Surroundings(new Dice(0));
    }

    static Surroundings random(Dice dice, boolean large) {
        Surroundings made = new Surroundings(new Dice(dice.seed()));
        made.delayOneIn = dice.oneIn(3) ? dice.upTo(20) : NEVER;
        made.cancelStep = dice.oneIn(12) ? dice.upTo(3000) : NEVER;
        // An even choice keeps lanes abreast; a biased one lets some run far ahead.
        made.randomChoiceOneIn = dice.oneIn(2) ? 1 : dice.upTo(200);
        made.large = large;
        made.budgetsLeft = dice.oneIn(large ? 1 : 3) ? dice.upTo(20) : 0;
        made.newBudgetOneIn = dice.upTo(2_000);
        made.favoursNewest = dice.oneIn(2);
        return made;
    }

    Hazards hazards() {
        return hazards;
    }

    /** From now on, sources may wait, and they or the disk may fail. */
    void arm() {
        hazards.delayBy(this::delay);
        if (dice.oneIn(16)) {
            hazards.failSourceCall(dice);
        }
        if (dice.oneIn(10)) {
            hazards.failDiskCall(dice);
        }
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
                .memoryBudget(ROOMY_BUDGET)
                .spillDevices(hazards.watch(SimulatedDisk::new));
    }

    /** Counts steps from now, and may take some of them to cancel the query or to change the budget. */
    void disturb(Engine running, Query query) {
        steps = 0;
        engine = running;
        cancel = query::close;
        if (budgetsLeft > 0 && dice.oneIn(2)) {
            changeBudget(running);
        }
    }

    private void changeBudget(Engine running) {
        budgetsLeft--;
        running.setMemoryBudget(
                running.memoryBudget() == ROOMY_BUDGET ? RandomSettings.shrunkBudget(dice, large) : ROOMY_BUDGET);
    }

    private int chooseLane(int runnable) {
        if (++steps % MOST_STEPS == 0) {
            throw new Hang("lanes are still running after " + steps + " steps");
        } else if (steps == cancelStep) {
            cancelledFirst = !hazards.hasStruck();
            cancel.run();
        } else if (!delays.isEmpty() && dice.oneIn(30)) {
            endDelay();
        } else if (engine != null && budgetsLeft > 0 && dice.oneIn(newBudgetOneIn)) {
            changeBudget(engine);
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
    private @Nullable CompletionStage<?> delay() {
        if (delayOneIn == NEVER || !dice.oneIn(delayOneIn)) {
            return null;
        }
        CompletableFuture<Boolean> delay = new CompletableFuture<>();
        delays.add(delay);
        return delay;
    }

    /** Whether the query must not succeed. */
    boolean causedFailure() {
        return !cancelledFirst && hazards.hasStruck();
    }

    /** Whether this is the failure that the reader should get, the first of those caused here. */
    boolean explains(Throwable failure) {
        return cancelledFirst ? Hazards.isOf(ErrorCategory.CANCELLED, failure) : hazards.explains(failure);
    }

    void write(int rows) {
        written += rows;
    }

    /** The rows that operators with side effects have seen. */
    long written() {
        return written;
    }
}
