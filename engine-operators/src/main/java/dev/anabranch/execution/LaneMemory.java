package dev.anabranch.execution;

import dev.anabranch.memory.WorkingMemory;
import dev.anabranch.operator.LaneHandle;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.Step;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What one lane does between its steps while memory is short. Only the lane calls it, except where noted. */
final class LaneMemory {
    final QueryMemory query;

    /** What the lane's operators could spill when it last looked. Any thread reads it. */
    volatile long spillableBytes;

    private final MemoryArbiter arbiter;
    private final WorkingCharge working;
    private final LaneHandle lane;
    private final List<LaneNode> nodes;
    private @Nullable LaneNode spiller;
    private MemoryArbiter.Verdict.@Nullable SpillShared errand;
    private boolean isBusy;
    private boolean isHolder;
    private long expectedBytes;
    private boolean hasMadeRoom;

    LaneMemory(QueryRun run, LaneHandle lane, List<LaneNode> nodes) {
        this.lane = lane;
        this.nodes = nodes;
        query = run.holdings;
        arbiter = run.resources.arbiter();
        working = new WorkingCharge(query, nodes);
    }

    /** Called when the lane gets a worker. */
    void resume() {
        isBusy = true;
        query.busyLanes.incrementAndGet();
        WorkingMemory.setPayer(working);
    }

    /** Spills a little or waits, and returns the step to take for that; null if the current operator may take its own. */
    @Nullable
    Step beforeStep() {
        spiller = null;
        working.startStep();
        Step step = query.account.isShort() ? giveWay() : null;
        if (step == null) {
            hasMadeRoom = expectedBytes > 0;
            expect(0);
        }
        return step;
    }

    /** The node to which the time of the last step belongs: the one that spilled, if one did. */
    LaneNode workedFor(LaneNode current) {
        return spiller == null ? current : spiller;
    }

    private @Nullable Step giveWay() {
        LaneNode largest = report();
        MemoryArbiter.Verdict verdict = arbiter.judge(query, this);
        switch (verdict) {
            case MemoryArbiter.Verdict.Wait wait -> {
                return wait.step();
            }
            case MemoryArbiter.Verdict.SpillShared shared -> {
                if (!shared.owner().equals(query)
                        && (query.run.hook.isSet() || shared.owner().run.hook.isSet())) {
                    errand = shared;
                } else {
                    shared.owner()
                            .run
                            .attempt(shared.node(), () -> shared.node().shared.spill(Runnable::run));
                }
            }
            case MemoryArbiter.Verdict.SpillOwn _
            when largest != null -> {
                spiller = largest;
                query.run.attempt(largest.run, Objects.requireNonNull(largest.operator)::spill);
            }
            default -> {
                return null;
            }
        }
        return Step.YIELD;
    }

    /** Whether the slice must end, so that another query's state can be spilled in that query's context and no other. */
    boolean hasErrand() {
        return errand != null;
    }

    /** Called after that slice, outside the host's hook. */
    void runErrand() {
        QueryRun owner = Objects.requireNonNull(errand).owner().run;
        NodeRun node = errand.node();
        errand = null;
        resume();
        node.shared.spill(spill -> owner.hook.around(() -> owner.attempt(node, spill)));
        leave(true);
    }

    /** See {@link LaneContext#makeRoom}. */
    @Nullable
    Step makeRoom(long bytes) {
        if (hasMadeRoom) {
            return null;
        }
        expect(Math.max(0, Math.min(bytes, query.account.limit())));
        if (expectedBytes > 0 && query.account.isShort()) {
            return Step.YIELD;
        }
        expect(0);
        return null;
    }

    private void expect(long bytes) {
        if (bytes != expectedBytes) {
            query.account.expect(bytes - expectedBytes);
            expectedBytes = bytes;
        }
    }

    /** Publishes what the operators could spill, and returns the one that could spill the most. */
    private @Nullable LaneNode report() {
        LaneNode largest = null;
        long most = 0;
        long total = 0;
        for (int i = 0; i < nodes.size(); i++) {
            Operator operator = nodes.get(i).operator;
            long bytes = operator == null ? 0 : operator.spillableBytes();
            total += bytes;
            if (bytes > most) {
                largest = nodes.get(i);
                most = bytes;
            }
        }
        spillableBytes = total;
        if (total > 0 && !isHolder) {
            isHolder = true;
            synchronized (arbiter) {
                query.holders.add(this);
            }
        }
        return largest;
    }

    /** Called by any thread. */
    void wake() {
        lane.wake();
    }

    /** Stops being busy without ending the turn, so that lanes which wait for memory do not wake each other. */
    void rest() {
        isBusy = false;
        query.busyLanes.decrementAndGet();
    }

    /** Called when the lane leaves its worker. */
    void pause() {
        long before = spillableBytes;
        report();
        leave(spillableBytes != before);
    }

    /** Called once the lane's operators, and whatever its end frees, have been closed. */
    void end() {
        expect(0);
        if (isHolder || working.chargedBytes() > 0) {
            synchronized (arbiter) {
                query.holders.remove(this);
                query.working.release(query.hasEnded ? 0 : working.chargedBytes());
            }
        }
        leave(true);
    }

    private void leave(boolean hasNews) {
        WorkingMemory.setPayer(null);
        boolean endsTurn = isBusy || hasNews;
        if (isBusy) {
            rest();
        }
        if (endsTurn) {
            arbiter.endTurn();
        }
    }
}
