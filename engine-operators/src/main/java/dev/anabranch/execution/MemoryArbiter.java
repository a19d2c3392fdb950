package dev.anabranch.execution;

import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.operator.Step;
import dev.anabranch.operator.WaitReason;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Decides, between steps, who gives way when memory is short. The same rules hold for the engine's budget and for a
 * query's own limit:
 *
 * <pre>
 * past 3/4   the large holders of the queries that could spill the most do so
 * past 7/8   all other lanes wait for them
 * past all   with nothing left to spill, the largest query fails
 * </pre>
 *
 * <p>A lane waits only for something that needs no memory to happen: a holder that it has woken, another lane's step,
 * or the end of a query that is stopping. Each of those ends a {@linkplain #endTurn turn}, so no wait lasts. Thread-safe.
 */
public final class MemoryArbiter {
    /** What a lane does next. */
    sealed interface Verdict {
        record GoOn() implements Verdict {}

        record SpillOwn() implements Verdict {}

        record SpillShared(QueryMemory owner, NodeRun node) implements Verdict {}

        record Wait(Step step) implements Verdict {}
    }

    private static final Verdict GO_ON = new Verdict.GoOn();

    private final MemoryAccount budget;

    /** Oldest first, so none has been granted a higher budget than one before it. */
    private final Set<QueryMemory> queries = new LinkedHashSet<>();

    private final AtomicReference<@Nullable CompletableFuture<Boolean>> nextTurn = new AtomicReference<>();

    public MemoryArbiter(MemoryAccount budget) {
        this.budget = budget;
    }

    /** Changes the budget. Lanes are woken to spill, even those whose reader has paused. */
    public synchronized void setBudget(long bytes) {
        queries.forEach(query -> query.grantedBudget = Math.max(query.grantedBudget, bytes));
        setLimit(bytes);
        queries.forEach(QueryMemory::wakeLanes);
    }

    private void setLimit(long bytes) {
        budget.setLimit(bytes, queries.isEmpty() ? bytes : queries.iterator().next().grantedBudget);
    }

    synchronized void add(QueryMemory query) {
        query.grantedBudget = budget.ownLimit();
        queries.add(query);
        budget.setSharers(queries.size());
    }

    void remove(QueryMemory query) {
        synchronized (this) {
            queries.remove(query);
            query.hasEnded = true;
            query.working.close();
            if (query.grantedBudget > budget.ownLimit()) {
                setLimit(budget.ownLimit());
            }
            budget.setSharers(queries.size());
        }
        endTurn();
    }

    /** Has the waiting lanes look again. */
    void endTurn() {
        CompletableFuture<Boolean> awaited = nextTurn.get() == null ? null : nextTurn.getAndSet(null);
        if (awaited != null) {
            awaited.complete(true);
        }
    }

    /** Judges a lane that has just said what it could spill. One that is to wait stops being busy under this lock. */
    synchronized Verdict judge(QueryMemory query, LaneMemory lane) {
        // Taken before anything is read, so that whatever changes afterwards ends this turn.
        CompletableFuture<Boolean> turn =
                nextTurn.updateAndGet(awaited -> awaited == null ? new CompletableFuture<>() : awaited);
        Verdict wait = new Verdict.Wait(Step.await(Objects.requireNonNull(turn), WaitReason.MEMORY));
        Verdict verdict = judge(query.account, List.of(query), lane, wait);
        if (verdict instanceof Verdict.GoOn) {
            verdict = judge(budget, queries, lane, wait);
        }
        if (verdict instanceof Verdict.Wait) {
            lane.rest();
        }
        return verdict;
    }

    private Verdict judge(MemoryAccount account, Collection<QueryMemory> users, LaneMemory lane, Verdict wait) {
        long limit = account.ownLimit();
        long free = limit - account.demandBytes();
        if (free >= limit / 4) {
            return GO_ON;
        }
        List<QueryMemory.Holdings> holdings =
                users.stream().map(QueryMemory::holdings).toList();
        long spillable =
                holdings.stream().mapToLong(QueryMemory.Holdings::bytes).sum();
        // Where state that cannot spill takes most of the limit, holders keep half of the rest, or each step would
        // spill.
        if (spillable > Math.max(0, free)) {
            Verdict spill = chooseHolders(holdings, lane);
            return spill != null ? spill : free < limit / 8 ? wait : GO_ON;
        }
        return mustWaitForFailure(account, users, lane) ? wait : GO_ON;
    }

    /** What this lane should spill, or null once it has woken the lanes that should. */
    private static @Nullable Verdict chooseHolders(List<QueryMemory.Holdings> holdings, LaneMemory lane) {
        long most =
                holdings.stream().mapToLong(QueryMemory.Holdings::bytes).max().orElseThrow();
        Verdict verdict = null;
        for (QueryMemory.Holdings query : holdings) {
            if (!isLarge(query.bytes(), most)) {
                continue;
            }
            for (LaneMemory holder : query.owner().holders) {
                if (isLarge(holder.spillableBytes, query.largestBytes())) {
                    if (holder.equals(lane)) {
                        verdict = new Verdict.SpillOwn();
                    } else {
                        holder.wake();
                    }
                }
            }
            if (verdict == null && query.node() != null && isLarge(query.nodeBytes(), query.largestBytes())) {
                verdict = new Verdict.SpillShared(query.owner(), query.node());
            }
        }
        return verdict;
    }

    /** Anything within a factor of two of the largest counts, so that several workers can spill at once. */
    private static boolean isLarge(long bytes, long most) {
        return bytes > 0 && bytes >= most / 2;
    }

    /** With nothing known to spill: whether a limit is overdrawn, in which case the last lane to get here fails a query. */
    private boolean mustWaitForFailure(MemoryAccount account, Collection<QueryMemory> users, LaneMemory lane) {
        // Asked first, since a lane releases or reports its memory before it stops being busy.
        boolean isSettled = users.stream().allMatch(user -> user.isSettledBut(lane));
        List<QueryMemory> culprits = overdrawing(account, List.copyOf(users));
        if (culprits.isEmpty()) {
            return false;
        } else if (isSettled && users.stream().allMatch(user -> user.holdings().bytes() == 0)) {
            QueryMemory largest = Collections.max(culprits, Comparator.comparingLong(user -> user.account.usedBytes()));
            if (largest.account.usedBytes() == 0) {
                return false;
            }
            long held =
                    users.stream().mapToLong(user -> user.account.usedBytes()).sum();
            largest.failFor(account, account.usedBytes() - held);
        }
        return true;
    }

    /** The queries that together hold more than any of them was granted. What older ones hold is not put down to them. */
    private List<QueryMemory> overdrawing(MemoryAccount account, List<QueryMemory> users) {
        long held = account.usedBytes();
        for (int i = 0; i < users.size(); i++) {
            if (held > (account.equals(budget) ? users.get(i).grantedBudget : account.ownLimit())) {
                return users.subList(i, users.size());
            }
            held -= users.get(i).account.usedBytes();
        }
        return List.of();
    }
}
