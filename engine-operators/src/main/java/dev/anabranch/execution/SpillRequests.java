package dev.anabranch.execution;

import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.operator.LaneHandle;
import dev.anabranch.operator.Step;
import dev.anabranch.operator.WaitReason;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The lanes, of any query, that hold memory which they could spill. A lane that finds memory short and has nothing to
 * spill wakes them, even those whose reader has paused, and waits until one has had its turn. Holders never wait
 * here, so that wait always ends. Thread-safe.
 */
public final class SpillRequests {
    private final Map<LaneHandle, MemoryAccount> holders = new ConcurrentHashMap<>();
    private final AtomicReference<@Nullable CompletableFuture<Boolean>> nextTurn = new AtomicReference<>();

    /** Says, after a lane's turn, whether it holds such memory of its query's. */
    void report(LaneHandle lane, MemoryAccount memory, boolean holds) {
        if (holds) {
            holders.put(lane, memory);
        } else {
            holders.remove(lane);
        }
        CompletableFuture<Boolean> awaited = nextTurn.getAndSet(null);
        if (awaited != null) {
            awaited.complete(true);
        }
    }

    /** Wakes the holders whose memory is short, and returns the step that waits for one; null if there is none. */
    @Nullable
    Step askHolders() {
        CompletableFuture<Boolean> fresh = new CompletableFuture<>();
        CompletableFuture<Boolean> turn = Objects.requireNonNullElse(nextTurn.compareAndExchange(null, fresh), fresh);
        boolean any = false;
        for (Map.Entry<LaneHandle, MemoryAccount> holder : holders.entrySet()) {
            if (holder.getValue().isShort()) {
                holder.getKey().wake();
                any = true;
            }
        }
        return any ? Step.await(turn, WaitReason.MEMORY) : null;
    }
}
