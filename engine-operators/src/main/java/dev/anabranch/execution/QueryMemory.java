package dev.anabranch.execution;

import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.planner.PlanNode;
import dev.anabranch.schedule.Lane;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** One query as the {@link MemoryArbiter} sees it. What is not atomic is guarded by the arbiter's lock. */
final class QueryMemory {
    /**
     * What a query could spill.
     *
     * @param largestBytes what its largest holder, a lane or a factory, could
     * @param node the node whose factory could spill the most
     */
    record Holdings(
            QueryMemory owner,
            long bytes,
            long largestBytes,
            @Nullable NodeRun node,
            long nodeBytes) {}

    final QueryRun run;
    final MemoryAccount account;

    /** The lanes' working arrays, which belong to no one node. */
    final MemoryAccount working;

    /** The lanes that have had something to spill. */
    final Set<LaneMemory> holders = new LinkedHashSet<>();

    /** The lanes that are on a worker, and so may hold more than they have said. */
    final AtomicInteger busyLanes = new AtomicInteger();

    /** The highest budget while it has run. Lowering the budget takes back only what can spill. */
    long grantedBudget;

    boolean hasEnded;

    private final Collection<Lane> lanes;
    private final List<NodeRun> nodes = new ArrayList<>();

    /** {@code lanes} is a live view of those that are running. */
    QueryMemory(QueryRun run, NodeRun result, Collection<Lane> lanes) {
        this.run = run;
        this.lanes = lanes;
        account = run.memory;
        working = account.child();
        nodes.add(result);
        for (int i = 0; i < nodes.size(); i++) {
            nodes.addAll(nodes.get(i).inputs);
        }
    }

    void wakeLanes() {
        lanes.forEach(Lane::wake);
    }

    /** A query that is stopping holds nothing worth writing. */
    Holdings holdings() {
        long bytes = 0;
        long largest = 0;
        NodeRun node = null;
        long nodeBytes = 0;
        if (!run.isStopping()) {
            for (LaneMemory holder : holders) {
                bytes += holder.spillableBytes;
                largest = Math.max(largest, holder.spillableBytes);
            }
            for (NodeRun each : nodes) {
                long shared = sharedBytes(each);
                bytes += shared;
                if (shared > nodeBytes) {
                    node = each;
                    nodeBytes = shared;
                }
            }
        }
        return new Holdings(this, bytes, Math.max(largest, nodeBytes), node, nodeBytes);
    }

    private long sharedBytes(NodeRun node) {
        try {
            return node.shared.spillableBytes();
        } catch (Throwable failure) {
            run.fail(node, failure);
            return 0;
        }
    }

    /** Whether what it holds will stay as it is until some lane takes a step. */
    boolean isSettledBut(LaneMemory asker) {
        // A query that is stopping may wait long for a source's call, which matters only if it has memory to give back.
        boolean willRelease = run.isStopping() && account.usedBytes() > 0;
        return !willRelease && busyLanes.get() == (equals(asker.query) ? 1 : 0);
    }

    /** Fails the query, at its largest node, for having outgrown a limit of which finished queries hold some. */
    void failFor(MemoryAccount overdrawn, long unreadBytes) {
        NodeRun largest = Collections.max(
                nodes, Comparator.comparingLong(node -> node.memory().usedBytes()));
        if (working.usedBytes() > largest.memory().usedBytes()) {
            String buffers = "the memory for batches of long values, " + working.usedBytes() + " bytes in this query,";
            run.fail(overdrawn.outgrown(buffers, ", or use fewer rows in a batch or fewer lanes"));
            return;
        }
        String what = "state that cannot spill, " + account.usedBytes() + " bytes in this query and "
                + largest.memory().usedBytes() + " of them at its largest node,";
        String advice = "";
        if (unreadBytes > account.usedBytes()) {
            advice = ", or close finished queries, whose unread rows take " + unreadBytes + " bytes";
        } else if (largest.plan.node() instanceof PlanNode.Move) {
            advice = ", or use smaller pages or fewer lanes";
        } else if (lanes.size() > 1) {
            advice = ", or use fewer lanes";
        }
        run.fail(largest, overdrawn.outgrown(what, advice));
    }
}
