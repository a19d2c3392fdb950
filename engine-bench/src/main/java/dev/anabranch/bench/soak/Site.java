package dev.anabranch.bench.soak;

import dev.anabranch.Engine;
import dev.anabranch.bench.harness.Dice;
import dev.anabranch.bench.random.Hazards;
import dev.anabranch.error.ErrorCategory;
import dev.anabranch.spill.SpillDevice;
import java.nio.file.Path;

/** An engine whose budget changes and whose disk fails, and the record of which failures that excuses. Thread-safe. */
final class Site implements AutoCloseable {
    private static final long ROOMY_BUDGET = 64L << 20;

    private final String name;
    private final boolean limitsAdmission;
    private final Hazards disk = new Hazards();
    private final Engine engine;
    private long floorOfRunning;
    private long timesBelowFloor;
    private int spillFailures;

    Site(String name, Engine.Builder builder, Path directory, boolean limitsAdmission) {
        this.name = name;
        this.limitsAdmission = limitsAdmission;
        builder.memoryBudget(ROOMY_BUDGET).spillDevices(disk.watch(SpillDevice.filesIn(directory)));
        engine = (limitsAdmission ? builder.admission(1, 1) : builder).build();
    }

    Engine engine() {
        return engine;
    }

    /** Changes something under the running queries. */
    synchronized void stir(Dice dice) {
        switch (dice.below(8)) {
            case 0 -> disk.failDiskCall(dice);
            case 1 -> engine.setFairScheduling(dice.oneIn(2));
            case 2, 3 -> setBudget(ROOMY_BUDGET);
            default -> setBudget(dice.oneIn(12) ? dice.upTo(1 << 22) : Math.max(floorOfRunning, 8L << 20));
        }
    }

    private void setBudget(long bytes) {
        noteShortage();
        engine.setMemoryBudget(bytes);
    }

    private void noteShortage() {
        timesBelowFloor += engine.memoryBudget() < floorOfRunning ? 1 : 0;
    }

    /** Counts a query as running until the visit is closed. */
    synchronized Visit enter(long floor) {
        floorOfRunning += floor;
        return new Visit(floor, timesBelowFloor);
    }

    /** One query's time here. */
    final class Visit implements AutoCloseable {
        private final long floor;
        private final long shortagesBefore;

        private Visit(long floor, long shortagesBefore) {
            this.floor = floor;
            this.shortagesBefore = shortagesBefore;
        }

        /** Whether the engine was full, or its budget below the floors of its queries together. */
        boolean explainsRefusal(Throwable failure) {
            synchronized (Site.this) {
                noteShortage();
                return (limitsAdmission && Hazards.isOf(ErrorCategory.OVERLOADED, failure))
                        || (timesBelowFloor > shortagesBefore && Hazards.isOf(ErrorCategory.OUT_OF_MEMORY, failure));
            }
        }

        /** Each fault of the disk may fail one query. */
        boolean explainsFault(Throwable failure) {
            synchronized (Site.this) {
                return disk.explains(failure) && ++spillFailures <= disk.diskFaults();
            }
        }

        @Override
        public void close() {
            synchronized (Site.this) {
                noteShortage();
                floorOfRunning -= floor;
            }
        }
    }

    /** Reports what the idle engine still holds, and has it give up its pooled arrays. */
    void checkIdle(Tally tally) {
        if (engine.memoryInUse() != 0 || engine.diskInUse() != 0) {
            tally.report(
                    Outcome.LEAK,
                    name + " holds " + engine.memoryInUse() + " bytes of memory and " + engine.diskInUse()
                            + " of disk");
        }
        engine.setMemoryBudget(1);
    }

    int openFiles() {
        return disk.openHandles();
    }

    @Override
    public void close() {
        engine.close();
    }

    @Override
    public String toString() {
        return name;
    }
}
