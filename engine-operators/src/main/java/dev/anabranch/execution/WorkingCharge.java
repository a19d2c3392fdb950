package dev.anabranch.execution;

import dev.anabranch.memory.WorkingMemory;
import java.util.List;

/**
 * What one lane is charged for its {@linkplain WorkingMemory working arrays}, until it ends. Nobody says when such an
 * array is dropped, so the charge stops growing once each operator could have as much as any one step has needed.
 */
final class WorkingCharge implements WorkingMemory.Payer {
    private final QueryMemory query;
    private final List<LaneNode> nodes;
    private long grownBytes;
    private long grownInStep;
    private long mostInStep;
    private long chargedBytes;

    WorkingCharge(QueryMemory query, List<LaneNode> nodes) {
        this.query = query;
        this.nodes = nodes;
    }

    void startStep() {
        grownInStep = 0;
    }

    @Override
    public void pay(long bytes, long replacedBytes) {
        grownBytes += bytes - replacedBytes;
        grownInStep += bytes - replacedBytes;
        mostInStep = Math.max(mostInStep, Math.max(bytes, grownInStep));
        long more = Math.min(grownBytes, nodes.size() * mostInStep) - chargedBytes;
        if (more > 0) {
            query.working.reserve(more);
            chargedBytes += more;
        }
    }

    long chargedBytes() {
        return chargedBytes;
    }
}
