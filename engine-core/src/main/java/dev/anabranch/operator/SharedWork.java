package dev.anabranch.operator;

import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Work that lanes finish together, in phases of small tasks. It counts finished tasks, not arriving lanes, and a task
 * runs within one step, so it can neither wait for a lane that never comes nor be part of a deadlock. Thread-safe.
 */
public final class SharedWork {
    /** Tasks numbered from 0, which may run at the same time, and only after the phase before has finished. */
    public record Phase(int taskCount, IntConsumer task) {}

    private final Iterator<Phase> phases;
    private @Nullable Phase phase;
    private int claimed;
    private int finished;
    private CompletableFuture<Boolean> phaseEnd = new CompletableFuture<>();

    public SharedWork(List<Phase> phases) {
        this.phases = phases.stream().filter(each -> each.taskCount > 0).iterator();
        advance();
    }

    /** Runs one task or waits for the last ones of a phase, and returns the step to return; null once all is done. */
    public @Nullable Step help() {
        Phase current;
        int task;
        synchronized (this) {
            current = phase;
            if (current == null) {
                return null;
            } else if (claimed == current.taskCount) {
                return Step.await(phaseEnd, WaitReason.BARRIER);
            }
            task = claimed++;
        }
        current.task.accept(task);
        CompletableFuture<Boolean> ended;
        synchronized (this) {
            if (++finished < current.taskCount) {
                return Step.YIELD;
            }
            ended = phaseEnd;
            advance();
        }
        ended.complete(true);
        return Step.YIELD;
    }

    private void advance() {
        phase = phases.hasNext() ? phases.next() : null;
        claimed = 0;
        finished = 0;
        phaseEnd = new CompletableFuture<>();
    }
}
