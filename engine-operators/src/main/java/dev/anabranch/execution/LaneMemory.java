package dev.anabranch.execution;

import dev.anabranch.operator.LaneHandle;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.Step;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What one lane does between its steps while memory is short. */
final class LaneMemory {
    private final QueryRun query;
    private final LaneHandle lane;
    private final List<LaneNode> nodes;
    private boolean holdsSpillable;
    private boolean hasWaitedForMemory;

    LaneMemory(QueryRun query, LaneHandle lane, List<LaneNode> nodes) {
        this.query = query;
        this.lane = lane;
        this.nodes = nodes;
    }

    private @Nullable LaneNode largestHolder() {
        LaneNode largest = null;
        long most = 0;
        for (int i = 0; i < nodes.size(); i++) {
            Operator operator = nodes.get(i).operator;
            long bytes = operator == null ? 0 : operator.spillableBytes();
            if (bytes > most) {
                largest = nodes.get(i);
                most = bytes;
            }
        }
        return largest;
    }

    /** Has the lane's largest holder spill a little if memory is short, and returns that holder. */
    @Nullable
    LaneNode spillIfShort() {
        LaneNode holder = query.memory.isShort() ? largestHolder() : null;
        if (holder != null) {
            query.attempt(holder.run, Objects.requireNonNull(holder.operator)::spill);
        }
        return holder;
    }

    /** While memory is short, a lane with nothing to spill lets a holder have a turn before each of its steps. */
    @Nullable
    Step waitForHolders() {
        if (hasWaitedForMemory || !query.memory.isShort()) {
            hasWaitedForMemory = false;
            return null;
        }
        reportSpillable(false);
        Step wait = query.resources.spillRequests().askHolders();
        hasWaitedForMemory = wait != null;
        return wait;
    }

    void reportSpillable(boolean holds) {
        if (holds || holdsSpillable) {
            holdsSpillable = holds;
            query.resources.spillRequests().report(lane, query.memory, holds);
        }
    }

    /** Called when the lane leaves its worker. */
    void pause() {
        reportSpillable(largestHolder() != null);
    }
}
